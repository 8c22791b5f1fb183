"""Sending notifications by email: all that is due for one person goes in one message."""

import logging
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from accounts.models import User
from accounts.models.ids import random_id
from accounts.models.notifications import MailPreference, Notification
from accounts.notifications.actions import NoticeReader
from accounts.notifications.emails import compose_email
from accounts.notifications.failures import Failure, failure_of

logger = logging.getLogger(__name__)
# If a worker dies while sending, another takes over after this long.
LEASE = timedelta(minutes=10)
FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=6)
MAX_TRIES = 20
USERS_PER_PASS = 100


def preference_of(user: User) -> MailPreference:
    """Return the user's mail preference, making the default one if they have none."""
    preference = MailPreference.objects.get_or_create(user=user)[0]
    preference.user = user
    return preference


@transaction.atomic
def set_mail_preference(user: User, mode: str, digest_hour: int, new_posts: bool) -> None:
    chosen = {"mode": mode, "digest_hour": digest_hour, "new_posts": new_posts}
    MailPreference.objects.update_or_create(user=user, defaults=chosen)
    # What was being kept for a digest is looked at again.
    user.notifications.filter(mail_due__isnull=False, mail_claim="").update(mail_due=timezone.now())


def unsubscribe(preference: MailPreference) -> None:
    set_mail_preference(preference.user, MailPreference.Mode.OFF, preference.digest_hour, preference.new_posts)


def send_due_mail() -> None:
    """Send each user the mail that is due. A failure is tried again later, and an outage ends the pass."""
    if not settings.MAIL_WORKS:
        return
    waiting = Notification.objects.filter(mail_due__lte=timezone.now()).values("user")
    for user in User.objects.filter(id__in=waiting)[:USERS_PER_PASS]:
        if not (claimed := _claim(user)):
            continue
        try:
            _send(preference_of(user), claimed)
        except Exception as error:
            _retry_later(claimed, error)
            if failure_of(error) is Failure.OUTAGE:
                # Waiting out a timeout for each person would hold up the other jobs.
                return


def _claim(user: User) -> list[Notification]:
    """Take the user's due notifications for this worker.

    It is one conditional write, which only one worker can win, so no transaction stays open while the mail goes.
    """
    claim, now = random_id(), timezone.now()
    user.notifications.filter(mail_due__lte=now).update(mail_claim=claim, mail_due=now + LEASE)
    return list(user.notifications.filter(mail_claim=claim).order_by("created_at"))


def _send(preference: MailPreference, claimed: list[Notification]) -> None:
    user = preference.user
    reachable = user.is_active and user.email and preference.mode != MailPreference.Mode.OFF
    wanted = [each for each in claimed if reachable and not each.read and (each.listed or preference.new_posts)]
    if wanted and preference.mode == MailPreference.Mode.DIGEST:
        due = next_digest(preference, wanted[0].created_at)
        if due > timezone.now():
            _claimed_rows(claimed).update(mail_due=due, mail_claim="")
            return
    with translation.override(preference.language), timezone.override(preference.time_zone):
        reading = NoticeReader(user)
        notices = {each.id: notice for each in wanted if (notice := reading.describe(each))}
        if notices:
            compose_email(preference, list(dict.fromkeys(notices.values()))).send()
    # One that only goes by email, and did not, must not stand in the way of the next like it.
    _claimed_rows(claimed).filter(listed=False).exclude(id__in=notices).delete()
    _claimed_rows(claimed).update(mail_due=None, mail_claim="")


def next_digest(preference: MailPreference, after: datetime) -> datetime:
    """Return the first time after `after` at which the user's daily digest goes out."""
    zone = ZoneInfo(preference.time_zone)
    today = after.astimezone(zone).date()
    moments = (datetime.combine(today + timedelta(days=days), time(preference.digest_hour), zone) for days in (0, 1))
    return next(moment for moment in moments if moment.timestamp() > after.timestamp())


def _retry_later(claimed: Sequence[Notification], error: Exception) -> None:
    tries = min(each.mail_tries for each in claimed) + 1
    given_up = tries >= MAX_TRIES or failure_of(error) is Failure.FINAL
    outcome = "giving up" if given_up else "will try again"
    logger.warning("Mail was not sent (%s): %r", outcome, error, exc_info=not isinstance(error, OSError))
    due = None if given_up else timezone.now() + min(FIRST_RETRY * 2 ** (tries - 1), LONGEST_RETRY)
    _claimed_rows(claimed).update(mail_due=due, mail_tries=tries, mail_claim="")


def _claimed_rows(notifications: Sequence[Notification]) -> QuerySet[Notification]:
    return Notification.objects.filter(user=notifications[0].user_id, mail_claim=notifications[0].mail_claim)
