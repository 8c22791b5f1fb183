"""The fog of war: who sees a piece, and how much of it shows."""

from msgspec.structs import replace

from engine.rounds import audience
from engine.rounds.audience import EVERYONE, Audience, Onlooker
from engine.rounds.state import GONE, SQUARE, Piece, State
from engine.systems.d6.war.house_rules import Catalogues
from engine.systems.d6.war.marks import BURNING, FALLEN, FORMATION, MORALE, QUIET, ROLE, SURRENDERED, UNLADEN
from engine.systems.d6.war.troops import LIQUIDS
from engine.systems.d6.war.units import is_present

_MARKS_IN_SIGHT = frozenset(
    mark.key for mark in (SQUARE, MORALE, FORMATION, GONE, SURRENDERED, BURNING, UNLADEN, ROLE, FALLEN)
)


def who_sees(piece: Piece) -> Audience:
    """Return who can see a piece. A unit that is hidden, or yet to deploy, is for its own side alone."""
    if piece.commander and (piece.hidden or (not SQUARE.is_set(piece) and is_present(piece))):
        return audience.side(piece.side)
    return EVERYONE


def seen_by_side(catalogues: Catalogues, state: State, side: str) -> State:
    """Return a state that is safe to show to `side`, or with "" to an onlooker.

    Unseen units are left out, and other sides' pieces keep only what shows: no orders, Health, abilities, or word of
    which unit a leader is with. So of their `vitals`, only `state` holds.
    """

    def outwardly(piece: Piece) -> Piece:
        sheet = {key: value for key, value in piece.sheet.items() if key in in_sight}
        return replace(piece, sheet=sheet, marks={k: v for k, v in piece.marks.items() if k in _MARKS_IN_SIGHT})

    in_sight = {"type", "second_type", "dead", *(g.field for g in catalogues.gear.values() if g.key not in LIQUIDS)}
    onlooker = Onlooker.of(sides=[side])
    seen = (piece for piece in state.pieces if onlooker.sees(who_sees(piece)))
    pieces = tuple(piece if piece.side == side else outwardly(piece) for piece in seen)
    return replace(state, pieces=pieces, marks={key: value for key, value in state.marks.items() if key != QUIET.key})
