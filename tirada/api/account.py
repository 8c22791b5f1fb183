"""The caller's own account."""

from typing import Any

from allauth.core import ratelimit
from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.models.notifications import MailPreference
from accounts.models.tokens import ApiToken
from accounts.notifications import mail
from accounts.notifications.actions import latest, read_latest
from accounts.users.access import signed_in
from campaigns.members.actions import leaving
from web.api.base import Shape, fields_of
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


class MailSettings(Shape):
    mode = s.ChoiceField(MailPreference.Mode.values)
    digest_hour = s.IntegerField(min_value=0, max_value=23)
    new_posts = s.BooleanField()


class Notice(Shape):
    text = s.CharField()
    url = s.CharField()
    place = s.CharField(allow_blank=True)
    excerpt = s.CharField(allow_blank=True)
    deadline = s.DateTimeField(allow_null=True)
    read = s.BooleanField()
    created_at = s.DateTimeField()


class Confirmed(Shape):
    """For what would let a stolen token outlive its revocation, or do harm that cannot be undone."""

    password = s.CharField(trim_whitespace=False, help_text="The caller's own.")


class NewToken(Confirmed):
    name = s.CharField(max_length=80)
    read_only = s.BooleanField(default=False)  # type: ignore[assignment]


class IssuedToken(Shape):
    token = s.CharField()


class Token(Shape):
    id = s.CharField()
    name = s.CharField()
    read_only = s.BooleanField()  # type: ignore[assignment]
    created_at = s.DateTimeField()
    used_at = s.DateTimeField(allow_null=True)


class Departure(Confirmed):
    heirs = s.DictField(
        child=s.CharField(), default=dict, help_text="By campaign id, the id of the member who takes it over."
    )


def require_password(request: Request, sent: Any) -> None:
    user = signed_in(request)
    if not ratelimit.consume(request._request, action="reauthenticate", user=user):
        raise exceptions.Throttled(wait=60)
    if not user.check_password(sent["password"]):
        raise Refusal(_("That is not your password."), "password")


@api("GET account/", gives=Account)
def account(request: Request) -> object:
    return signed_in(request)


@api("PATCH account/", takes=Preferences, gives=Account)
def edit_preferences(request: Request, sent: Any) -> object:
    """A blank preference follows the browser."""
    user = signed_in(request)
    for name, value in sent.items():
        setattr(user, name, value)
    user.save(update_fields=list(sent))
    return user


@api("POST account/delete/", takes=Departure)
def delete_account(request: Request, sent: Any) -> None:
    """It cannot be undone. Posts and rolls stay, without the name."""
    require_password(request, sent)
    leaving.delete_account(signed_in(request), sent["heirs"])


@api("GET account/mail/", gives=MailSettings)
def mail_settings(request: Request) -> object:
    """Which notifications go by email, and when."""
    return mail.preference_of(signed_in(request))


@api("PATCH account/mail/", takes=MailSettings, gives=MailSettings)
def edit_mail_settings(request: Request, sent: Any) -> object:
    user = signed_in(request)
    mail.set_mail_preference(user, **fields_of(mail.preference_of(user), "mode", "digest_hour", "new_posts") | sent)
    return mail.preference_of(user)


@api("GET account/tokens/", lists=Token)
def tokens(request: Request) -> object:
    return list(signed_in(request).api_tokens.order_by("created_at"))


@api("POST account/tokens/", takes=NewToken, gives=IssuedToken, status=201)
def new_token(request: Request, sent: Any) -> object:
    """The token is given this once."""
    require_password(request, sent)
    return {"token": ApiToken.issue(signed_in(request), sent["name"], sent["read_only"])}


@api("DELETE account/tokens/<token_id>/")
def revoke_token(request: Request, token_id: str) -> None:
    get_object_or_404(signed_in(request).api_tokens, id=token_id).delete()


@api("GET notifications/", lists=Notice)
def notifications(request: Request) -> object:
    """The latest, unread first. None is marked as read."""
    return [vars(notice) | fields_of(each, "read", "created_at") for each, notice in latest(signed_in(request))]


@api("POST notifications/read/", lists=Notice)
def read_notifications(request: Request) -> object:
    """The latest, unread first. They are marked as read."""
    return [vars(notice) | fields_of(each, "read", "created_at") for each, notice in read_latest(signed_in(request))]


urlpatterns = api.patterns()
