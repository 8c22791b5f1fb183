"""Telling people things. A feature calls `notify` inside the transaction of the cause, and `describes` its kind:

@describes("application")
def application(reading: Reading, notification: Notification) -> Notice | None: ...

notify([gm.id], "application", application.id)
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TypeVar, cast

from django.conf import settings
from django.db.models import Count, QuerySet
from django.utils import timezone

from accounts.extensions import describers
from accounts.models import User
from accounts.models.notifications import Notification
from web.prepared import prepared

T = TypeVar("T")
LIST_SIZE = 50
KEPT_FOR = timedelta(days=90)


@dataclass(frozen=True)
class Notice:
    """A notification in words, all of them plain text. `url` is a path on this site."""

    text: str
    url: str
    place: str = ""
    excerpt: str = ""
    deadline: datetime | None = None


@dataclass(frozen=True)
class NoticeReader:
    """One person going through their notifications, with the answers that several of them need."""

    user: User
    _memo: dict[str, object] = field(default_factory=dict)

    def once(self, name: str, find: Callable[[], T]) -> T:
        if name not in self._memo:
            self._memo[name] = find()
        return cast(T, self._memo[name])

    def describe(self, notification: Notification) -> Notice | None:
        describer = describers.get(notification.kind)
        return describer(self, notification) if describer else None


def notify(user_ids: Iterable[str], kind: str, subject: str, occasion: str = "") -> None:
    """Nobody is told twice of one kind, subject and occasion."""
    deliver(Notification(user_id=user_id, kind=kind, subject=subject, occasion=occasion) for user_id in user_ids)


def deliver(notifications: Iterable[Notification]) -> None:
    """For several at once, or for those that are not `listed` or are `read` from the start."""
    wanted = [each for each in notifications if each.listed or settings.MAIL_WORKS]
    for each in wanted:
        each.mail_due = each.created_at if settings.MAIL_WORKS and not each.read else None
    Notification.objects.bulk_create(wanted, ignore_conflicts=True)


def unread(user: User | str) -> QuerySet[Notification]:
    return Notification.objects.filter(user=user, listed=True, read=False)


def unread_count(user: User) -> int:
    return sum(_unread_counts(user.id))


@prepared
def _unread_counts(user_id: str) -> QuerySet[Notification, int]:
    return unread(user_id).order_by().values("user").annotate(count=Count("*")).values_list("count", flat=True)


def latest(user: User) -> list[tuple[Notification, Notice]]:
    """The unread first."""
    return _described(user, _latest_rows(user))


def read_latest(user: User) -> list[tuple[Notification, Notice]]:
    """Each keeps, in memory, whether it had been read before now."""
    rows = _latest_rows(user)
    unread(user).filter(id__in=[each.id for each in rows]).update(read=True, mail_due=None)
    return _described(user, rows)


def _latest_rows(user: User) -> list[Notification]:
    return list(user.notifications.filter(listed=True).order_by("read", "-created_at")[:LIST_SIZE])


def _described(user: User, rows: list[Notification]) -> list[tuple[Notification, Notice]]:
    reading = NoticeReader(user)
    return [(each, notice) for each in rows if (notice := reading.describe(each))]


def forget_old() -> None:
    Notification.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
