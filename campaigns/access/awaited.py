"""Scenes that the GM has marked as waiting for certain characters."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.prepared import prepared
from campaigns.access.personas import controls, knows
from campaigns.access.scenes import can_read
from campaigns.access.viewers import Viewer
from campaigns.access.waiting import Seat, Seats, Wait
from campaigns.models import CastMember, Post, Scene
from campaigns.models.pace import AwaitedPost


@prepared
def _marks(ids: list[str], *, of: str) -> QuerySet[Any]:
    """In these scenes or campaigns, those with no answer in the open. One answered in secret is `whispered`."""
    answers = Post.objects.filter(
        scene=OuterRef("scene"), persona=OuterRef("persona"), position__gt=OuterRef("position"), deleted=False
    ).exclude(kind="check")
    in_cast = CastMember.objects.filter(scene=OuterRef("scene"), persona=OuterRef("persona"))
    marks = AwaitedPost.objects.filter(
        Q(**{f"{of}__in": ids}),
        ~Exists(answers.filter(public=True)),
        Q(scene__private=False) | Exists(in_cast),
        scene__closed=False,
        persona__retired=False,
        persona__player__isnull=False,
    )
    return marks.annotate(whispered=Exists(answers)).select_related("scene").order_by("persona__created_at")


def _stands_for(viewer: Viewer, mark: Any) -> bool:
    """A secret answer clears the mark only for its player and the GM, or the rest could tell that there was one."""
    persona = viewer.all_personas[mark.persona_id]
    answered = mark.whispered and controls(viewer, persona)
    return can_read(viewer, mark.scene) and knows(viewer, persona) and not answered


def marks_in(viewer: Viewer, scene: Scene) -> list[AwaitedPost]:
    return [mark for mark in _marks([scene.id], of="scene") if _stands_for(viewer, mark)]


def awaited_posts(seats: Seats) -> Iterator[tuple[Seat, Wait]]:
    for mark in _marks(list(seats), of="scene__campaign"):
        for seat in seats[mark.scene.campaign_id]:
            if _stands_for(seat.viewer, mark):
                persona = seat.viewer.all_personas[mark.persona_id]
                task = _("Post as %(name)s") % {"name": persona.name}
                url, deadline = reverse("scene-unread", args=[mark.scene_id]), seat.pace.deadline_from(mark.created_at)
                yield seat, Wait(mark.id, "", persona.player_id, task, url, mark.scene, mark.created_at, deadline)
