"""What ends an exchange in a battle. All of it goes by what everyone saw, so that a stop gives nothing away."""

from collections.abc import Sequence

from engine.contract.tactics import USES_TACTICS
from engine.rounds.audience import EVERYONE
from engine.rounds.events import Event
from engine.rounds.state import State
from engine.rounds.table import Table
from engine.systems.d6.war.battle_view import ORDERS, BattleView, phase_of
from engine.systems.d6.war.house_rules import Catalogues
from engine.systems.d6.war.marks import CONTACT, LULL

STALLED_LULL = 3
_BLOWS = frozenset({"war.strikes", "war.strikes-in-vain"})
# By the phrase of an event, weightiest first.
_REASONS = {
    "war.leader-dies": "war.stop-leader",
    "war.fort-falls": "war.stop-wall",
    "war.gate-breaks": "war.stop-gate",
    "war.is-destroyed": "war.stop-destroyed",
    "war.routs": "war.stop-routed",
    "war.appears": "war.stop-ambush",
}
_HEADWAY = frozenset(
    f"war.{phrase}"
    for phrase in (
        *("moves", "runs", "charges", "falls-back", "retreats", "leaves", "scales", "appears", "surrenders"),
        *("hurt", "gear-damaged", "gear-wrecked", "gate-damaged", "gate-breaks", "opens-gate", "saps", "fort-falls"),
    )
)


def reason_to_stop(catalogues: Catalogues, before: State, after: State, events: Sequence[Event]) -> str:
    """Return the key of a phrase that says why the round ends its exchange, or ""."""
    if before.phase != ORDERS:
        return f"war.stop-{phase_of(before)}"
    seen = _seen_by_all(events)
    if reason := next((reason for phrase, reason in _REASONS.items() if phrase in seen), ""):
        return reason
    if "war.opens-gate" in seen and _is_broken_into(BattleView(catalogues, after)):
        return "war.stop-gate"
    if "war.scales" in seen and not _is_broken_into(BattleView(catalogues, before)):
        return "war.stop-wall"
    if seen & _BLOWS and not CONTACT.of(before) and not _is_in_contact(BattleView(catalogues, before)):
        return "war.stop-contact"
    return "war.stop-stalled" if stalls_so_far(after) else ""


def stalls_so_far(state: State) -> int:
    """Return 1, 2 and so on just as a lull reaches three rounds, six rounds and so on, and otherwise 0."""
    stalls, since = divmod(LULL.of(state), STALLED_LULL)
    return 0 if since else stalls


def note_progress(table: Table) -> None:
    """Remember whether blows have been struck, and for how long nothing has been seen to change."""
    if not USES_TACTICS.of(table.state):
        return
    seen = _seen_by_all(table.events)
    if seen & _BLOWS:
        table.set_state(CONTACT, True)
    table.set_state(LULL, None if seen & _HEADWAY else LULL.of(table.state) + 1)


def _seen_by_all(events: Sequence[Event]) -> set[str]:
    return {event.message.key for event in events if event.audience == EVERYONE}


def _is_broken_into(view: BattleView) -> bool:
    in_sight = (unit for unit in view.squares.values() if not unit.piece.hidden)
    return any((fort := view.ground.fort_at(unit.square)) and fort.side != unit.side for unit in in_sight)


def _is_in_contact(view: BattleView) -> bool:
    """Say whether enemies already stand side by side, as they may in a battle that keeps no `CONTACT` mark."""
    if USES_TACTICS.of(view.ground):
        return False
    in_sight = (unit for unit in view.squares.values() if not unit.piece.hidden)
    return any(view.foe(unit, other.id) for unit in in_sight for other in view.beside(unit.square))
