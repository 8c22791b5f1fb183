"""Every member knows a house's name and arms. Its numbers are for its holder's player and the GM."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from campaigns.core.access.personas import knows
from campaigns.core.viewers import Viewer, campaign_viewer, viewer_for
from campaigns.models import Campaign, Persona
from engine.systems.d6 import war
from warfare.models import Army, House

BATTLE = "battle"


def has_battles(campaign: Campaign) -> bool:
    return isinstance(campaign.rules.conflicts.get(BATTLE), war.Battle)


def war_rules(campaign: Campaign) -> war.Battle:
    """Return the campaign's rules for battles, or raise a 404 if its system has none."""
    rules = campaign.rules.conflicts.get(BATTLE)
    if not isinstance(rules, war.Battle):
        raise Http404
    return rules


def war_viewer(request: HttpRequest, campaign_id: str) -> Viewer:
    """Return the viewer of a campaign, or raise a 404 if its system has no battles."""
    viewer = campaign_viewer(request, campaign_id)
    war_rules(viewer.campaign)
    return viewer


def keeps(viewer: Viewer, house: House) -> bool:
    """Say whether the viewer may read a house's numbers and spend them."""
    return house.campaign_id == viewer.campaign.id and (viewer.is_gm or house.holder_id in viewer.persona_ids)


def known_holder(viewer: Viewer, house: House) -> Persona | None:
    """Return the character who holds the house, if the viewer knows of them."""
    holder = viewer.all_personas.get(house.holder_id or "")
    return holder if holder and knows(viewer, holder) else None


def open_house(request: HttpRequest, house_id: str) -> tuple[Viewer, House]:
    house = get_object_or_404(House.objects.select_related("campaign"), id=house_id)
    return viewer_for(request, house.campaign), house


def open_own_house(request: HttpRequest, house_id: str) -> tuple[Viewer, House]:
    viewer, house = open_house(request, house_id)
    if not keeps(viewer, house):
        raise Http404
    return viewer, house


def open_house_as_gm(request: HttpRequest, house_id: str) -> tuple[Viewer, House]:
    viewer, house = open_house(request, house_id)
    viewer.require_gm()
    return viewer, house


def units_at_war(house: House) -> set[str]:
    """Return the ids of the units that are away, which is from the start of a battle until its aftermath is applied."""
    armies = Army.objects.filter(house=house, battle__encounter__isnull=False, battle__stored_settlement__isnull=True)
    return {unit for army in armies for unit in army.units}
