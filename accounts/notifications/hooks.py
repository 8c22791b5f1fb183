"""The jobs that send and tidy notifications, and the language and zone that mail is written in."""

from datetime import timedelta
from urllib.parse import unquote

from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import get_language_from_request

from accounts.models import User
from accounts.models.notifications import MailPreference
from accounts.notifications.actions import forget_old
from accounts.notifications.mail import send_due_mail
from web.extensions import jobs
from web.jobs import Job
from web.middleware import time_zones

jobs += [Job(send_due_mail, order=90), Job(forget_old, every=timedelta(hours=6))]


@receiver(user_logged_in)
def remember_browser(request: HttpRequest, user: User, **signal: object) -> None:
    """Note the language and time zone of the browser that signs in, for mail to follow."""
    seen = {}
    if "HTTP_ACCEPT_LANGUAGE" in request.META:
        seen["browser_language"] = get_language_from_request(request)
    zone = unquote(request.COOKIES.get("time_zone", ""))
    if zone and zone in time_zones():
        seen["browser_zone"] = zone
    if seen:
        MailPreference.objects.update_or_create(user=user, defaults=seen)
