"""The bell in the header, and the jobs that send and tidy notifications."""

from datetime import timedelta
from urllib.parse import unquote

from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import get_language_from_request

from accounts.extensions import fills
from accounts.jobs import Job, jobs
from accounts.mail import send_due_mail
from accounts.middleware import time_zones
from accounts.models import User
from accounts.models.notifications import MailPreference
from accounts.notifications import forget_old, unread_count

jobs += [Job(send_due_mail, order=90), Job(forget_old, every=timedelta(hours=6))]


@fills("site-nav", 80)
def bell(request: HttpRequest) -> str:
    if not isinstance(user := getattr(request, "user", None), User):
        return ""
    return render_to_string("notifications/bell.html", {"count": unread_count(user)})


@receiver(user_logged_in)
def remember_browser(request: HttpRequest, user: User, **signal: object) -> None:
    seen = {"browser_language": get_language_from_request(request)} if "HTTP_ACCEPT_LANGUAGE" in request.META else {}
    if (zone := unquote(request.COOKIES.get("time_zone", ""))) and zone in time_zones():
        seen["browser_zone"] = zone
    if seen:
        MailPreference.objects.update_or_create(user=user, defaults=seen)
