"""Most scenes have no open check, draft or waiting roll. One query finds out for all such things at once."""

from collections.abc import Callable
from typing import Any, cast

from django.db.models import Exists, OuterRef, QuerySet

from campaigns.access.viewers import Viewer
from campaigns.models import LoggedRoll, Scene
from campaigns.models.drafts import SavedDraft
from campaigns.models.pace import AwaitedPost

# By name, rows that have a `scene`. A sign only says whether to look: access is still the caller's to check.
signs: dict[str, Callable[[Viewer], QuerySet[Any]]] = {
    "draft": lambda viewer: SavedDraft.objects.filter(user_id=viewer.user.id),
    "waiting_roll": lambda viewer: LoggedRoll.objects.filter(author_id=viewer.user.id, post=None),
    "awaited_post": lambda viewer: AwaitedPost.objects.all(),
}


def may_have(viewer: Viewer, scene: Scene, sign: str) -> bool:
    if (key := f"signs:{scene.id}") not in viewer.memo:
        tests = {name: Exists(rows(viewer).filter(scene=OuterRef("id"))) for name, rows in signs.items()}
        viewer.memo[key] = Scene.objects.filter(id=scene.id).values(**tests).get()
    return cast(dict[str, bool], viewer.memo[key])[sign]
