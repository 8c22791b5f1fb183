from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from campaigns.access.posts import secrets_for
from campaigns.access.viewers import Viewer, viewer_for
from campaigns.models import Picture
from campaigns.models.handouts import Handout


def visible_handouts(viewer: Viewer) -> QuerySet[Handout]:
    handouts = Handout.objects.filter(campaign=viewer.campaign)
    if viewer.is_gm:
        return handouts
    addressed = Handout.readers.through.objects.filter(handout=OuterRef("id"), persona__in=viewer.persona_ids)
    return handouts.filter(Q(public=True) | Exists(addressed))


def open_handout(request: HttpRequest, handout_id: str) -> tuple[Viewer, Handout]:
    handout = get_object_or_404(Handout.objects.select_related("campaign"), id=handout_id)
    viewer = viewer_for(request, handout.campaign)
    if not visible_handouts(viewer).filter(id=handout.id).exists():
        raise Http404
    return viewer, handout


def handout_secrets(viewer: Viewer, handout: Handout) -> frozenset[int]:
    if viewer.is_gm:
        return frozenset(segment.number for segment in handout.document.walk() if segment.kind == "secret")
    return secrets_for(handout.document, viewer.persona_ids)


def shown_in_a_handout(viewer: Viewer, picture: Picture) -> bool:
    def shows(handout: Handout) -> bool:
        secrets = handout_secrets(viewer, handout)
        return any(picture.id in segment.text for segment in handout.document.walk(lambda s: s.number in secrets))

    return any(map(shows, visible_handouts(viewer).filter(pictures=picture)))
