"""Who may make an account."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.extensions import sign_up_grounds
from accounts.models import User
from accounts.models.sign_up import SignUpLink, SignUpPolicy
from web.refusals import Refusal

# In the session of someone who has followed an administrator's link.
LINK_SESSION_KEY = "sign_up_link"


def is_invite_only() -> bool:
    """Whether signing up takes an invitation. An administrator's choice overrides the setting."""
    policy = SignUpPolicy.objects.first()
    return policy.invite_only if policy else bool(settings.INVITE_ONLY)


def set_invite_only(invite_only: bool) -> None:
    SignUpPolicy.objects.update_or_create(id=1, defaults={"invite_only": invite_only})


def may_sign_up(request: HttpRequest) -> bool:
    return (
        _needs_no_link(request) or SignUpLink.objects.filter(token=request.session.get(LINK_SESSION_KEY, "")).exists()
    )


def admit(request: HttpRequest) -> None:
    """Spend the link, in the transaction that makes the account: of two who share one, only one gets in."""
    spent = SignUpLink.objects.filter(token=request.session.get(LINK_SESSION_KEY, "")).delete()[0]
    if not (spent or _needs_no_link(request)):
        raise Refusal(_("That invitation has been used or revoked."))


def _needs_no_link(request: HttpRequest) -> bool:
    # The first account is always let in, or nobody could administer the site.
    return not is_invite_only() or not User.objects.exists() or any(grounds(request) for grounds in sign_up_grounds)
