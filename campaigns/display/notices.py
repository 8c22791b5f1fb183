"""What describing a notification about a campaign takes."""

from datetime import timedelta

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from accounts.notifications import Reading
from campaigns.access.viewers import Viewer, viewers_of
from campaigns.models import Scene
from campaigns.models.pace import Absence


def members(reading: Reading) -> dict[str, Viewer]:
    return reading.once("viewers", lambda: {viewer.campaign.id: viewer for viewer in viewers_of(reading.user)})


def member(reading: Reading, campaign_id: str) -> Viewer | None:
    """The reader in a campaign, if they are still in it."""
    return members(reading).get(campaign_id)


def place_of(viewer: Viewer, scene: Scene | None = None) -> str:
    return f"{viewer.campaign.name} · {scene.title}" if scene else viewer.campaign.name


def absence_in_words(absence: Absence) -> str:
    days = (absence.starts_at, absence.ends_at - timedelta(seconds=1))
    first, last = (formats.date_format(timezone.localtime(day), "MONTH_DAY_FORMAT") for day in days)
    return _("%(name)s is away from %(first)s to %(last)s") % {
        "name": absence.user.username,
        "first": first,
        "last": last,
    }
