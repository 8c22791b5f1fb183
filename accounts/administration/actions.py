"""What an administrator does to accounts."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.extensions import on_reinstatement, on_suspension
from accounts.models import User
from accounts.users.access import signed_in
from web.refusals import Refusal


def administrator(request: HttpRequest) -> User:
    """Return the signed-in administrator. Anyone else gets a 404."""
    if not (user := signed_in(request)).is_superuser:
        raise Http404
    return user


def accounts_matching(sought: str) -> QuerySet[User]:
    return User.objects.filter(Q(username__icontains=sought) | Q(email__icontains=sought)).order_by("username")


@transaction.atomic
def set_administrator(by: User, user: User, administers: bool) -> None:
    _require_another(by, user)
    User.objects.filter(id=user.id).update(is_superuser=administers)


@transaction.atomic
def set_suspended(by: User, user: User, suspended: bool) -> None:
    """Suspend or reinstate an account. Its posts and characters stay.

    Its sessions end for good: being reinstated does not revive them.
    """
    _require_another(by, user)
    User.objects.filter(id=user.id).update(is_active=not suspended)
    if suspended:
        end_sessions(user)
    for hook in on_suspension if suspended else on_reinstatement:
        hook(user.id)


def end_sessions(user: User) -> None:
    """Sign the user out everywhere."""
    current = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
    keys = [session.session_key for session in current if session.get_decoded().get(SESSION_KEY) == user.id]
    Session.objects.filter(session_key__in=keys).delete()


def password_reset_path(user: User) -> str:
    """Make the link that a reset email would carry. It works once, and the old password works until then."""
    key = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", kwargs={"uidb36": user_pk_to_url_str(user), "key": key})


def active_administrators() -> list[User]:
    """List the administrators, locking their rows so that two cannot each step down trusting the other to stay."""
    return list(User.objects.select_for_update().filter(is_superuser=True, is_active=True).order_by("id"))


def _require_another(by: User, user: User) -> None:
    """Require that `by` is still an administrator, and is not acting on their own account."""
    if by not in active_administrators():
        raise Http404
    if by == user:
        raise Refusal(_("Another administrator must do that for you."))
