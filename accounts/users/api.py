"""The caller's own account, and asking for their password again."""

from allauth.core import ratelimit
from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.models import User
from accounts.users.access import signed_in
from web.api.base import Sent, Shape
from web.api.routes import Routes
from web.middleware import time_zones
from web.refusals import Refusal

api = Routes()


class Preferences(Shape):
    language = s.ChoiceField(settings.LANGUAGES, allow_blank=True)
    time_zone = s.CharField(allow_blank=True, help_text="Such as `Europe/Madrid`.")
    theme = s.ChoiceField(["light", "dark"], allow_blank=True)

    def validate_time_zone(self, zone: str) -> str:
        if zone and zone not in time_zones():
            raise s.ValidationError(_("There is no such time zone."))
        return zone


class Account(Preferences):
    username = s.CharField()
    email = s.CharField(allow_blank=True)
    administrator = s.BooleanField(source="is_superuser")


class Confirmed(Shape):
    """For what would let a stolen token outlive its revocation, or do harm that cannot be undone."""

    password = s.CharField(trim_whitespace=False, help_text="The caller's own.")


def require_password(request: Request, sent: Sent) -> None:
    """Refuse unless a `Confirmed` body holds the caller's password. Attempts are rate-limited."""
    user = signed_in(request)
    if not ratelimit.consume(request._request, action="reauthenticate", user=user):
        raise exceptions.Throttled(wait=60)
    if not user.check_password(sent["password"]):
        raise Refusal(_("That is not your password."), "password")


@api("GET account/", gives=Account)
def account(request: Request) -> User:
    return signed_in(request)


@api("PATCH account/", takes=Preferences, gives=Account)
def edit_preferences(request: Request, sent: Sent) -> User:
    """A blank preference follows the browser."""
    user = signed_in(request)
    for name, value in sent.items():
        setattr(user, name, value)
    user.save(update_fields=list(sent))
    return user


urlpatterns = api.patterns()
