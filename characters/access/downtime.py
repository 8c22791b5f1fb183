"""Who may read, plan and undo downtime."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from campaigns.core.access.posts import visible_posts
from campaigns.core.viewers import Viewer, viewer_for
from campaigns.models import Campaign
from characters.access.sheets import reads_sheet
from characters.models.downtime import Downtime
from engine.contract.downtime import DowntimeRules
from engine.rounds.audience import GM, Onlooker


def downtime_rules(viewer: Viewer) -> DowntimeRules:
    """Return the system's downtime rules, for a GM. It is a 404 in a system that has none."""
    viewer.require_gm()
    if (rules := viewer.campaign.rules.downtime) is None:
        raise Http404
    return rules


def open_downtime(request: HttpRequest, downtime_id: str) -> tuple[Viewer, Downtime]:
    """Fetch a downtime and the request's viewer. It is a 404 unless the viewer can see its post."""
    downtime = get_object_or_404(Downtime.objects.select_related("campaign", "post"), id=downtime_id)
    viewer = viewer_for(request, downtime.campaign)
    if downtime.post_id is None or not visible_posts(viewer).filter(id=downtime.post_id).exists():
        raise Http404
    return viewer, downtime


def standing_downtime(campaign: Campaign) -> QuerySet[Downtime]:
    """Return the downtime that has been applied and not undone, oldest first."""
    return Downtime.objects.filter(campaign=campaign, post__retracted=False).order_by("post__position")


def undoable_downtime(viewer: Viewer) -> Downtime | None:
    """Return the one downtime that the viewer may undo: for a GM, the latest."""
    return standing_downtime(viewer.campaign).select_related("post__scene").last() if viewer.is_gm else None


def onlooker_of(viewer: Viewer) -> Onlooker:
    """Return the viewer as the engine's reader of downtime events, in which a piece's id is its persona's."""
    readable = (persona.id for persona in viewer.all_personas.values() if reads_sheet(viewer, persona))
    return GM if viewer.is_gm else Onlooker.of(viewer.persona_ids, numbers=readable)


def tells_of_replanning(viewer: Viewer, downtime: Downtime) -> bool:
    """Whether to tell the viewer that the GM saw this downtime's dice and then changed the plan."""
    return downtime.replanned and (viewer.is_gm or viewer.campaign.show_amendments)
