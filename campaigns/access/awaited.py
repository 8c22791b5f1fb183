"""Scenes that the GM has marked as waiting for certain characters."""

from collections.abc import Iterable, Iterator

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns.access.personas import controls, knows
from campaigns.access.scenes import can_read
from campaigns.access.viewers import Viewer
from campaigns.access.waiting import Seat, Seats, Wait
from campaigns.models import CastMember, Post, Scene
from campaigns.models.pace import AwaitedPost


def _marks(which: Q) -> Iterable[tuple[AwaitedPost, bool]]:
    """Those with no answer in the open, each with whether it has had one in secret."""
    answers = Post.objects.filter(
        scene=OuterRef("scene"), persona=OuterRef("persona"), position__gt=OuterRef("position"), deleted=False
    ).exclude(kind="check")
    in_cast = CastMember.objects.filter(scene=OuterRef("scene"), persona=OuterRef("persona"))
    marks = AwaitedPost.objects.filter(
        which,
        ~Exists(answers.filter(public=True)),
        Q(scene__private=False) | Exists(in_cast),
        scene__closed=False,
        persona__retired=False,
        persona__player__isnull=False,
    )
    found = marks.annotate(whispered=Exists(answers)).select_related("scene").order_by("persona__created_at")
    return [(mark, mark.whispered) for mark in found]


def _stands_for(viewer: Viewer, mark: AwaitedPost, whispered: bool) -> bool:
    """A secret answer clears the mark only for its player and the GM, or the rest could tell that there was one."""
    persona = viewer.all_personas[mark.persona_id]
    return can_read(viewer, mark.scene) and knows(viewer, persona) and not (whispered and controls(viewer, persona))


def marks_in(viewer: Viewer, scene: Scene) -> list[AwaitedPost]:
    return [mark for mark, whispered in _marks(Q(scene=scene)) if _stands_for(viewer, mark, whispered)]


def awaited_posts(seats: Seats) -> Iterator[tuple[Seat, Wait]]:
    for mark, whispered in _marks(Q(scene__campaign__in=seats)):
        for seat in seats[mark.scene.campaign_id]:
            if _stands_for(seat.viewer, mark, whispered):
                persona = seat.viewer.all_personas[mark.persona_id]
                task = _("Post as %(name)s") % {"name": persona.name}
                url, deadline = reverse("scene-unread", args=[mark.scene_id]), seat.pace.deadline_from(mark.created_at)
                yield seat, Wait(mark.id, "", persona.player_id, task, url, mark.scene, mark.created_at, deadline)
