"""Most scenes have no open check, draft or waiting roll. One query finds out for all such things at once."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from campaigns.core.viewers import Viewer, once_per_viewer
from campaigns.extensions import scene_flags
from campaigns.models import Scene
from web.prepared import prepared


def may_have(viewer: Viewer, scene: Scene, flag: str) -> bool:
    """Whether the scene has any row of one of the `scene_flags`. Access to the rows is still the caller's to check."""
    return _flags_of(viewer, scene.id)[flag]


@once_per_viewer
def _flags_of(viewer: Viewer, scene_id: str) -> dict[str, bool]:
    flags: dict[str, bool] = _flag_rows(scene_id, viewer.user.id)[0]
    return flags


@prepared
def _flag_rows(scene_id: str, user_id: str) -> QuerySet[Scene, Any]:
    tests = {name: Exists(rows(user_id).filter(scene=OuterRef("id"))) for name, rows in scene_flags.items()}
    return Scene.objects.filter(id=scene_id).values(**tests)
