"""What describing a notification about a campaign takes."""

from accounts.notifications.actions import NoticeReader
from campaigns.core.viewers import Viewer, viewers_of
from campaigns.models import Scene


def members(reading: NoticeReader) -> dict[str, Viewer]:
    return reading.once("viewers", lambda: {viewer.campaign.id: viewer for viewer in viewers_of(reading.user)})


def member(reading: NoticeReader, campaign_id: str) -> Viewer | None:
    """The reader in a campaign, if they are still in it."""
    return members(reading).get(campaign_id)


def place_of(viewer: Viewer, scene: Scene | None = None) -> str:
    return f"{viewer.campaign.name} · {scene.title}" if scene else viewer.campaign.name
