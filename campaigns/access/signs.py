"""Most scenes have no open check, draft or waiting roll. One query finds out for all such things at once."""

from collections.abc import Callable
from typing import Any, cast

from django.db.models import Exists, OuterRef, QuerySet

from accounts.prepared import prepared
from campaigns.access.viewers import Viewer
from campaigns.models import LoggedRoll, Scene
from campaigns.models.drafts import SavedDraft
from campaigns.models.pace import AwaitedPost

# By name, rows that have a `scene`, given a user's id.
# A sign only says whether to look: access is still the caller's to check.
signs: dict[str, Callable[[str], QuerySet[Any]]] = {
    "draft": lambda user_id: SavedDraft.objects.filter(user=user_id),
    "waiting_roll": lambda user_id: LoggedRoll.objects.filter(author=user_id, post=None),
    "awaited_post": lambda user_id: AwaitedPost.objects.all(),
}


def may_have(viewer: Viewer, scene: Scene, sign: str) -> bool:
    if (key := f"signs:{scene.id}") not in viewer.memo:
        (viewer.memo[key],) = _signs_in(scene.id, viewer.user.id)
    return cast(dict[str, bool], viewer.memo[key])[sign]


@prepared
def _signs_in(scene_id: str, user_id: str) -> QuerySet[Scene, Any]:
    tests = {name: Exists(rows(user_id).filter(scene=OuterRef("id"))) for name, rows in signs.items()}
    return Scene.objects.filter(id=scene_id).values(**tests)
