"""A plan is the GM's alone. A battle is as visible as its scene, and each side knows only what it can see."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from campaigns.core.access.scenes import visible_scenes
from campaigns.core.viewers import Viewer, viewer_for
from combat.access.encounters import onlooker_of, open_fight
from combat.fight import Fight
from engine.rounds import audience
from engine.rounds.audience import Onlooker
from engine.rounds.state import State
from engine.systems.d6 import war
from warfare.models import Army, Battle
from warfare.models.battles import Side


def visible_battles(viewer: Viewer) -> QuerySet[Battle]:
    battles = Battle.objects.filter(scene__in=visible_scenes(viewer)).select_related("scene")
    return battles if viewer.is_gm else battles.exclude(encounter=None)


def open_plan(request: HttpRequest, battle_id: str) -> tuple[Viewer, Battle]:
    """Return the viewer and the battle, or raise a 404 for anyone but the GM."""
    battle = get_object_or_404(Battle.objects.select_related("scene__campaign"), id=battle_id)
    viewer = viewer_for(request, battle.scene.campaign)
    viewer.require_gm()
    return viewer, battle


def open_battle(request: HttpRequest, encounter_id: str) -> tuple[Viewer, Fight, Battle]:
    viewer, fight = open_fight(request, encounter_id)
    return viewer, fight, get_object_or_404(Battle, encounter=fight.encounter)


def armies_of(battle: Battle) -> dict[str, Army]:
    """Return the two armies by side."""
    return {army.side: army for army in battle.armies.select_related("house", "commander")}


def rules_of(fight: Fight) -> war.Battle:
    """Return a battle's rules, or raise a 404 if the encounter is not a battle."""
    if not isinstance(fight.rules, war.Battle):
        raise Http404
    return fight.rules


def sides_seen_by(onlooker: Onlooker) -> list[str]:
    """The sides whose secrets are open to the onlooker."""
    return [side for side in Side.values if onlooker.sees(audience.side(side))]


def battle_as_seen(viewer: Viewer, fight: Fight, state: State | None = None) -> State:
    """Return the state with only what the viewer's side knows, so that all of it is safe to show."""
    state, sides = state or fight.live_state, sides_seen_by(onlooker_of(viewer, fight))
    if len(sides) == len(Side):
        return state
    return war.seen_by_side(rules_of(fight).catalogues, state, next(iter(sides), ""))
