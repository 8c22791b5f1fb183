"""What the templates about pace are given."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import formats, timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.core.viewers import Viewer
from campaigns.models.pace import Absence, Pace
from campaigns.pace.access import awaited_in, seats_of
from campaigns.pace.actions.absences import may_arrange


def waiting_context(viewer: Viewer) -> dict[str, object]:
    """Empty where there is nothing to show this viewer."""
    if not (seats := seats_of([viewer])):
        return {}
    (seat,) = seats[viewer.campaign.id]
    names = dict(viewer.campaign.memberships.values_list("user", "user__username"))
    # By name and not by age, since how long the GM has been waited for could give away someone unseen.
    rows = [(names.get(wait.user_id or "", _("The GM")), wait, seat.owes(wait)) for wait in awaited_in(seats)]
    return {
        "viewer": viewer,
        "pace": seat.pace,
        "pace_in_words": pace_in_words(seat.pace),
        "rows": sorted(rows, key=lambda row: (not row[2], row[0].lower(), row[1].task, row[1].subject)),
        "away": sorted(names[user] for user in seat.away if user in names),
    }


def pace_in_words(pace: Pace) -> str:
    if pace.hours is None:
        return ""
    said = ngettext("%(hours)d hour to act.", "%(hours)d hours to act.", pace.hours) % {"hours": pace.hours}
    if not pace.days_off:
        return said
    days = ", ".join(str(WEEKDAYS[day]) for day in pace.days_off)
    return " ".join((said, _("Days off: %(days)s (%(zone)s).") % {"days": days, "zone": pace.time_zone}))


def absences_in(viewer: Viewer) -> QuerySet[Absence]:
    absences = viewer.campaign.absences.filter(user__memberships__campaign=viewer.campaign)
    return absences.select_related("user", "stand_in")


def absences_context(viewer: Viewer) -> dict[str, object]:
    rows = [(each, absence_in_words(each), may_arrange(viewer, each.user_id)) for each in absences_in(viewer)]
    return {"viewer": viewer, "absences": rows}


def absence_in_words(absence: Absence) -> str:
    days = (absence.starts_at, absence.ends_at - timedelta(seconds=1))
    first, last = (formats.date_format(timezone.localtime(day), "MONTH_DAY_FORMAT") for day in days)
    return _("%(name)s is away from %(first)s to %(last)s") % {
        "name": absence.user.username,
        "first": first,
        "last": last,
    }
