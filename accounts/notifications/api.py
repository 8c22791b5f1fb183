"""The caller's notifications, and which of them go by email."""

from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.models.notifications import MailPreference, Notification
from accounts.notifications import actions, mail
from accounts.notifications.actions import latest, read_latest
from accounts.users.access import signed_in
from web.api.base import Reply, Sent, Shape, fields_of
from web.api.routes import Routes

api = Routes()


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


def _describe(notification: Notification, notice: actions.Notice) -> Reply:
    return fields_of(notice, "text", "url", "place", "excerpt", "deadline") | fields_of(
        notification, "read", "created_at"
    )


@api("GET account/mail/", gives=MailSettings)
def mail_settings(request: Request) -> MailPreference:
    """Which notifications go by email, and when."""
    return mail.preference_of(signed_in(request))


@api("PATCH account/mail/", takes=MailSettings, gives=MailSettings)
def edit_mail_settings(request: Request, sent: Sent) -> MailPreference:
    user = signed_in(request)
    current = mail.preference_of(user)
    mail.set_mail_preference(
        user,
        mode=sent.get("mode", current.mode),
        digest_hour=sent.get("digest_hour", current.digest_hour),
        new_posts=sent.get("new_posts", current.new_posts),
    )
    return mail.preference_of(user)


@api("GET notifications/", lists=Notice)
def notifications(request: Request) -> list[Reply]:
    """The latest, unread first. None is marked as read."""
    return [_describe(each, notice) for each, notice in latest(signed_in(request))]


@api("POST notifications/read/", lists=Notice)
def read_notifications(request: Request) -> list[Reply]:
    """The latest, unread first. They are marked as read."""
    return [_describe(each, notice) for each, notice in read_latest(signed_in(request))]


urlpatterns = api.patterns()
