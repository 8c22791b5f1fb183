"""Helpers for wording a notification about a campaign."""

from accounts.notifications.actions import NoticeReader, once_per_reader
from campaigns.core.viewers import Viewer, viewers_of
from campaigns.models import Scene


@once_per_reader
def viewers_of_reader(reading: NoticeReader) -> dict[str, Viewer]:
    """Return the reader as a viewer of each of their campaigns, by campaign id."""
    return {viewer.campaign.id: viewer for viewer in viewers_of(reading.user)}


def reader_in(reading: NoticeReader, campaign_id: str) -> Viewer | None:
    """Return the reader as a viewer of one campaign, if they are still in it."""
    return viewers_of_reader(reading).get(campaign_id)


def place_of(viewer: Viewer, scene: Scene | None = None) -> str:
    """Name where something happened: the campaign, and the scene if there is one."""
    return f"{viewer.campaign.name} · {scene.title}" if scene else viewer.campaign.name
