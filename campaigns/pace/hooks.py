"""Pace's timed work, and what its notifications say."""

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.extensions import describes
from accounts.models import User
from accounts.models.notifications import Notification
from accounts.notifications.actions import Notice, NoticeReader
from campaigns.core.access.personas import names_known
from campaigns.core.notices import member, members, place_of
from campaigns.core.viewers import Viewer
from campaigns.extensions import scene_flags, wait_sources
from campaigns.models.pace import Absence, AwaitedPost
from campaigns.pace.access import awaited_posts, pace_of, seats_of, waits_in
from campaigns.pace.actions.alarms import ring_alarms
from campaigns.pace.actions.reminders import LATE, REMINDER, WAITING, occasion_of
from campaigns.pace.display import absence_in_words
from web.extensions import jobs
from web.jobs import Job

wait_sources["posts"] = awaited_posts
jobs.append(Job(ring_alarms, order=10))
scene_flags["awaited_post"] = lambda user_id: AwaitedPost.objects.all()


@describes(WAITING, REMINDER, LATE)
def wait_notice(reading: NoticeReader, notification: Notification) -> Notice | None:
    source, kind = notification.occasion.split(":")[0], notification.kind
    if source not in wait_sources:
        return None
    seats = reading.once("seats", lambda: seats_of(members(reading).values()))
    for seat, wait in reading.once(f"waits:{source}", lambda: waits_in(seats, source)):
        owed = seat.owes(wait)
        if occasion_of(source, kind, wait) != notification.occasion or (kind == REMINDER and wait.late):
            continue
        if kind == WAITING and owed:
            text = _("Waiting on you: %(task)s")
        elif kind == REMINDER and owed:
            text = _("The deadline is near: %(task)s")
        elif kind == LATE and wait.has_fallback and owed:
            text = _("The deadline has passed, so standing orders fill in unless you are quick: %(task)s")
        elif kind == LATE and not wait.has_fallback and wait.user_id and seat.viewer.is_gm:
            late = User.objects.get(id=wait.user_id).username
            said = _("%(name)s has missed a deadline: %(task)s") % {"name": late, "task": wait.task}
            return Notice(said, wait.url, place_of(seat.viewer, wait.scene), deadline=wait.deadline)
        else:
            continue
        return Notice(text % {"task": wait.task}, wait.url, place_of(seat.viewer, wait.scene), deadline=wait.deadline)
    return None


@describes("paused", "resumed", "back")
def campaign_notice(reading: NoticeReader, notification: Notification) -> Notice | None:
    if (viewer := member(reading, notification.subject)) is None:
        return None
    if notification.kind != "back" and pace_of(viewer.campaign).paused != (notification.kind == "paused"):
        return None
    said = {
        "paused": _("The campaign is paused"),
        "resumed": _("The campaign is under way again"),
        "back": _("Welcome back: your characters are yours again"),
    }
    return Notice(said[notification.kind], viewer.campaign.get_absolute_url(), place_of(viewer))


@describes("absence", "standing-in")
def absence_notice(reading: NoticeReader, notification: Notification) -> Notice | None:
    absence = Absence.objects.filter(id=notification.subject).select_related("user", "stand_in").first()
    viewer = member(reading, absence.campaign_id) if absence else None
    if absence is None or viewer is None:
        return None
    said = absence_in_words(absence) if notification.kind == "absence" else _standing_in(viewer, absence)
    return Notice(said, reverse("absences", args=[absence.campaign_id]), place_of(viewer))


def _standing_in(viewer: Viewer, absence: Absence) -> str:
    names = ", ".join(names_known(viewer, absence.lent.values_list("id", flat=True)))
    return _("You play %(names)s while %(player)s is away") % {"names": names, "player": absence.user.username}
