"""What the templates about pace are given."""

from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import formats, timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.core.viewers import Viewer
from campaigns.models import Membership
from campaigns.models.pace import Absence, Pace
from campaigns.pace.access import Seats, Wait, seats_of, waits_in
from campaigns.pace.actions.absences import may_arrange


@dataclass(frozen=True)
class TableWait:
    """Something that holds play up, and whom it waits for."""

    wait: Wait
    # None is the GM.
    username: str | None
    # It waits for the viewer.
    own: bool


def table_waits(seats: Seats) -> list[TableWait]:
    """List whom the table is waiting for, as far as one viewer may know. Pass it `seats_of([viewer])`.

    The order is by name and not by age, since how long the GM has been waited for could give away someone unseen.
    """
    usernames = dict(Membership.objects.filter(campaign__in=list(seats)).values_list("user", "user__username"))
    rows = [
        TableWait(wait, username=usernames.get(wait.user_id or ""), own=seat.owes(wait))
        for seat, wait in waits_in(seats)
        if seat.holds_up(wait)
    ]
    return sorted(rows, key=lambda row: (row.username or "", row.wait.task))


def waiting_context(viewer: Viewer) -> dict[str, object]:
    """Build a campaign page's waiting list, the viewer's own tasks first. It is empty where `seats_of` is."""
    seats = seats_of([viewer])
    if not seats:
        return {}
    (seat,) = seats[viewer.campaign.id]

    def name(row: TableWait) -> str:
        return row.username or _("The GM")

    rows = sorted(table_waits(seats), key=lambda row: (not row.own, name(row).lower(), row.wait.task, row.wait.subject))
    away = viewer.campaign.memberships.filter(user__in=seat.away, user__is_active=True)
    return {
        "viewer": viewer,
        "pace": seat.pace,
        "pace_in_words": pace_in_words(seat.pace),
        "rows": [(name(row), row.wait, row.own) for row in rows],
        "away": sorted(away.values_list("user__username", flat=True)),
    }


def pace_in_words(pace: Pace) -> str:
    """Say how long there is to act, and on which days. Blank for a campaign without deadlines."""
    if pace.hours is None:
        return ""
    said = ngettext("%(hours)d hour to act.", "%(hours)d hours to act.", pace.hours) % {"hours": pace.hours}
    if not pace.days_off:
        return said
    days = ", ".join(str(WEEKDAYS[day]) for day in pace.days_off)
    return " ".join((said, _("Days off: %(days)s (%(zone)s).") % {"days": days, "zone": pace.time_zone}))


def absences_in(viewer: Viewer) -> QuerySet[Absence]:
    """Return the present and planned absences of those who are still members."""
    absences = viewer.campaign.absences.filter(user__memberships__campaign=viewer.campaign)
    return absences.select_related("user", "stand_in")


def absences_context(viewer: Viewer) -> dict[str, object]:
    absences = list(absences_in(viewer))
    rows = [
        (each, absence_in_words(each), may_arrange(viewer, each.user_id), _stand_in_leaves(each, absences))
        for each in absences
    ]
    return {"viewer": viewer, "absences": rows}


def _stand_in_leaves(absence: Absence, absences: list[Absence]) -> bool:
    """Whether the stand-in will be away during this absence too."""
    theirs = (each for each in absences if each.user_id == absence.stand_in_id)
    return any(each.starts_at < absence.ends_at and absence.starts_at < each.ends_at for each in theirs)


def absence_in_words(absence: Absence) -> str:
    """Say who is away and when. Every reader gets the days as they were entered, whatever their own zone."""
    days = (absence.starts_at, absence.ends_at - timedelta(seconds=1))
    zone = absence.time_zone or absence.user.time_zone
    days_in = ZoneInfo(zone) if zone else None
    first, last = (formats.date_format(timezone.localtime(day, days_in), "MONTH_DAY_FORMAT") for day in days)
    return _("%(name)s is away from %(first)s to %(last)s") % {
        "name": absence.user.username,
        "first": first,
        "last": last,
    }
