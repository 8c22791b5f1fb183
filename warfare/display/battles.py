"""What a battle's page and its panel add to a fight's, for one reader."""

from dataclasses import dataclass

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.access.scenes import can_read
from campaigns.access.viewers import Viewer
from characters.timeline import timeline
from combat.access.encounters import onlooker_of, visible_results
from combat.display.roster import PieceView
from combat.fight import Fight
from engine.rounds.state import Piece, State
from engine.systems.d6 import war
from engine.words import text
from warfare.access.battles import armies_of, battle_as_seen, rules_of, sides_seen_by
from warfare.display.houses import unit_gear, unit_icon, unit_kind
from warfare.display.maps import leaders_with
from warfare.models import House

PHASES = (war.DEPLOYMENT, war.PARLEY, war.VOLLEY, war.ORDERS, war.OVER)


@dataclass(frozen=True)
class UnitRow:
    view: PieceView
    icon: str
    kind: str
    gear: list[str]
    # These two only for its own side and the GM.
    leaders: list[str]
    standing: str


@dataclass(frozen=True)
class Host:
    """A side as far as the reader can see it."""

    side: str
    house: House
    own: bool
    leaders: list[PieceView]
    units: list[UnitRow]


def unit_row(rules: war.Battle, state: State, view: PieceView, *, own: bool) -> UnitRow:
    piece = state.piece(view.id)
    ordered = own and view.active and state.phase == war.ORDERS
    standing = war.standing_order_in_words(rules, state, piece.id).say(get_language()) if ordered else ""
    sheet = piece.sheet
    return UnitRow(
        view, unit_icon(sheet), unit_kind(rules, sheet), unit_gear(rules, sheet), leaders_with(state, piece), standing
    )


def battle_context(viewer: Viewer, fight: Fight, pieces: list[PieceView]) -> dict[str, object]:
    battle = fight.encounter.battle
    rules, state, onlooker = rules_of(fight), battle_as_seen(viewer, fight), onlooker_of(viewer, fight)
    armies, own = armies_of(battle), sides_seen_by(onlooker)
    units = {piece.id for piece in state.pieces if piece.commander}
    hosts = [
        Host(
            side,
            army.house,
            side in own,
            [view for view in pieces if view.side == side and view.id not in units],
            [unit_row(rules, state, v, own=side in own) for v in pieces if v.side == side and v.id in units],
        )
        for side, army in armies.items()
    ]
    domains = (domain for army in armies.values() for domain in army.house.sheet.domains)

    def dispatches() -> list[str]:
        latest = visible_results(viewer, fight.encounter).filter(retracted=False).last()
        return (
            [line.text for line in timeline(viewer.campaign, latest.events, onlooker) if not line.minor]
            if latest
            else []
        )

    return {
        "battle": battle,
        "hosts": hosts,
        "phase": state.phase,
        "steps": steps(fight),
        "stake": next((domain.name for domain in domains if domain.id == battle.domain), ""),
        "gates": _gates(rules, state),
        "offers": offers_in_words(rules, state),
        "tent": battle.parley if battle.parley and can_read(viewer, battle.parley) else None,
        "calls": [(v, call_to_act(state, fight.declarers[v.id])) for v in pieces if _is_theirs_to_give(viewer, v)],
        # The GM's own leaders count too, so that locking the round without their orders asks first.
        "waiting_for": [view.speaker.name for view in pieces if view.declared is False],
        "stalled": viewer.is_gm and fight.encounter.running and war.is_stalled(fight.stored),
        # Left for the template to call, since the panel has no use for it.
        "dispatches": dispatches,
    }


def steps(fight: Fight) -> list[tuple[str, bool]]:
    """The phases by name, each with whether the battle is in it."""
    language, now = get_language(), fight.stored.phase
    fighting = fight.title.say(language) if now == war.ORDERS else _("Battle")
    return [(fighting if p == war.ORDERS else text(f"war.title-{p}").say(language), p == now) for p in PHASES]


def offers_in_words(rules: war.Battle, state: State) -> list[str]:
    camps = war.Ground(rules.catalogues, state).camps
    return [offer.in_words(camps[offer.side].name).say(get_language()) for offer in war.offers(state)]


def call_to_act(state: State, leader: Piece) -> str:
    calls = {war.DEPLOYMENT: _("Deploy as %(name)s"), war.PARLEY: _("Parley as %(name)s")}
    return calls.get(state.phase, _("Give orders as %(name)s")) % {"name": leader.name}


def _is_theirs_to_give(viewer: Viewer, view: PieceView) -> bool:
    """The GM can change a player's orders from the roster, but is not called on to."""
    return view.may_declare and (view.is_npc or not viewer.is_gm)


def _gates(rules: war.Battle, state: State) -> list[tuple[str, int, int]]:
    """Those that have been struck and still stand."""
    ground = war.Ground(rules.catalogues, state)
    whole, shut = ground.figure("gate_health"), (at for at, each in ground.features.items() if each.passage == "gate")
    return [(str(square), health, whole) for square in shut if (health := ground.gate_health(square)) < whole]
