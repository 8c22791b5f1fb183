"""The roll log, as one reader gets it."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from campaigns.core.access.posts import visible_posts
from campaigns.core.access.scenes import can_read
from campaigns.core.viewers import Viewer
from campaigns.models import LoggedRoll, Scene
from campaigns.posts.display.chips import RollView
from campaigns.posts.display.posts import author_names

LOG_PAGE = 50


@dataclass(frozen=True)
class LogEntry:
    view: RollView
    author: str
    persona: str
    created_at: datetime
    # Each is left out where the reader cannot open it.
    scene: Scene | None
    post_id: str | None


def log_page(viewer: Viewer, rolls: QuerySet[LoggedRoll], before: str = "") -> tuple[list[LogEntry], str]:
    """The latest of `rolls` (from `visible_rolls`) before the given one, and the roll to go on from, if any."""
    if before and (anchor := rolls.filter(id=before).first()):
        rolls = rolls.filter(position__lt=anchor.position)
    found = list(rolls.select_related("author", "scene").order_by("-position")[: LOG_PAGE + 1])
    posts = set(visible_posts(viewer).filter(id__in=[r.post_id for r in found]).values_list("id", flat=True))
    authors = author_names(found)
    entries = [
        LogEntry(
            view=RollView.of(viewer, logged),
            author=authors[logged.id],
            persona=viewer.all_personas[logged.persona_id].name if logged.persona_id else "",
            created_at=logged.created_at,
            scene=logged.scene if logged.scene and can_read(viewer, logged.scene) else None,
            post_id=logged.post_id if logged.post_id in posts else None,
        )
        for logged in found[:LOG_PAGE]
    ]
    return entries, entries[-1].view.id if len(found) > LOG_PAGE else ""
