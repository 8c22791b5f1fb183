from collections.abc import Sequence
from typing import Any, cast

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from campaigns.core.access.personas import knows
from campaigns.core.viewers import Viewer, viewer_for
from campaigns.models import CastMember, Persona, Post, ReadMark, Scene
from web.prepared import prepared
from web.refusals import Refusal


def _cast_positions(viewer: Viewer) -> dict[str, int]:
    """The scenes whose cast the viewer is in, each with the position after which they read it."""
    if viewer.cast_positions is None:
        parts = CastMember.objects.filter(persona__in=viewer.persona_ids).order_by("-reads_after")
        viewer.cast_positions = dict(parts.values_list("scene_id", "reads_after"))
    return viewer.cast_positions


def reads_after(viewer: Viewer, scene: Scene) -> int | None:
    """None if the viewer cannot read the scene at all."""
    return 0 if viewer.is_gm or not scene.private else _cast_positions(viewer).get(scene.id)


def can_read(viewer: Viewer, scene: Scene) -> bool:
    return scene.campaign_id == viewer.campaign.id and reads_after(viewer, scene) is not None


def readable(viewer: Viewer, scene: str = "scene", position: str = "position") -> Q:
    """For anything with a scene and a position: it is in a stretch of a scene that the viewer reads."""
    rule = Q(**{f"{scene}__campaign": viewer.campaign})
    if viewer.is_gm:
        return rule
    stretches = Q(**{f"{scene}__private": False})
    for scene_id, after in _cast_positions(viewer).items():
        stretches |= Q(**{scene: scene_id, f"{position}__gt": after})
    return rule & stretches


def visible_scenes(viewer: Viewer) -> QuerySet[Scene]:
    scenes = Scene.objects.filter(campaign=viewer.campaign)
    return scenes if viewer.is_gm else scenes.filter(Q(private=False) | Q(id__in=_cast_positions(viewer)))


def open_scene(request: HttpRequest, scene_id: str) -> tuple[Viewer, Scene]:
    for scene in _scene(scene_id):
        if can_read(viewer := viewer_for(request, scene.campaign), scene):
            return viewer, scene
    raise Http404


@prepared
def _scene(scene_id: str) -> QuerySet[Scene]:
    return Scene.objects.select_related("campaign").filter(id=scene_id)


def cast_of(viewer: Viewer, scene: Scene) -> list[Persona]:
    """Those of a private scene's cast that the viewer knows; in an open scene, everyone who has a player."""
    if scene.private:
        members = {member.persona_id for member in scene.cast.all()}
    else:
        members = {persona.id for persona in viewer.all_personas.values() if persona.player_id}
    return [p for p in viewer.all_personas.values() if p.id in members and not p.retired and knows(viewer, p)]


def scenes_with_unread(viewers: Sequence[Viewer]) -> list[tuple[Scene, int]]:
    """One user's scenes in several campaigns, each with its count of unread posts, in a fixed number of queries."""
    if not viewers:
        return []
    if not viewers[0].is_member:
        return [(scene, 0) for viewer in viewers for scene in visible_scenes(viewer)]
    user_id, own = viewers[0].user.id, [persona for viewer in viewers for persona in viewer.persona_ids]
    scenes = [
        scene
        for is_gm in (True, False)
        for scene in _counted([v.campaign.id for v in viewers if v.is_gm == is_gm], user_id, own, is_gm=is_gm)
    ]
    return [(scene, scene.unread or 0) for scene in scenes]


@prepared
def _counted(campaign_ids: list[str], user_id: str, persona_ids: list[str], *, is_gm: bool) -> QuerySet[Any]:
    scenes: QuerySet[Any] = Scene.objects.filter(campaign__in=campaign_ids).defer("description", "gm_notes")
    mark = ReadMark.objects.filter(scene=OuterRef("id"), user=user_id)
    scenes = scenes.annotate(read=Coalesce(Subquery(mark.values("position")), 0))
    posts = Post.objects.filter(scene=OuterRef("id"), position__gt=OuterRef("read"), deleted=False)
    if not is_gm:
        part = CastMember.objects.filter(scene=OuterRef("id"), persona__in=persona_ids).order_by("reads_after")
        scenes = scenes.annotate(joined=Subquery(part.values("reads_after")[:1]), start=Coalesce(F("joined"), 0))
        scenes = scenes.filter(Q(private=False) | Q(joined__isnull=False))
        addressed = Post.readers.through.objects.filter(persona__in=persona_ids).values("post")
        posts = posts.filter(Q(public=True) | Q(id__in=addressed), position__gt=OuterRef("start"))
    counts = posts.exclude(author=user_id).order_by().values("scene").annotate(count=Count("*"))
    return cast(QuerySet[Any], scenes.annotate(unread=Subquery(counts.values("count"))))


def require_open(viewer: Viewer, scene: Scene) -> None:
    viewer.require_play()
    if not can_read(viewer, scene):
        raise Http404
    if scene.closed:
        raise Refusal(_("This scene is closed."))
