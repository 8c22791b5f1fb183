"""How a battle plan draws an army up: fighters in front, missiles behind them, and leaders and engines at the back."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from engine.board import Square
from engine.rounds.state import Piece
from engine.systems.d6.war.ground import Ground
from engine.systems.d6.war.units import Unit, is_commander

LONG_RANGE = 100
RAMS = frozenset({"ram", "covered_ram"})
CLIMBING_GEAR = frozenset({"ladders", "siege_tower"})
FRONT, SECOND, RESERVE, REAR = range(4)
# Squares to one side of the middle, for those who make for the walls or ride on the wings.
_WING = 3


class Post(NamedTuple):
    """Where a unit would like to stand: so many ranks behind the front, and so many squares to one side."""

    rank: int
    aside: int = 0


def shoots_far(unit: Unit) -> bool:
    return unit.troops.range >= LONG_RANGE


def escorts(units: Sequence[Unit], leaders: Sequence[Piece]) -> dict[str, str]:
    """Return a unit's id for each leader: the sturdiest for the commander, and those at the back for the rest."""
    if not units:
        return {}

    def safety(unit: Unit) -> tuple[bool, bool, int]:
        # A unit with siege gear has to lead the assault, and horse are wasted in reserve.
        return not unit.hauled, unit.troops.moves == "foot", unit.troops.health + unit.troops.armour

    guard, *others = sorted(units, key=safety, reverse=True)
    at_the_back = cycle([unit for unit in others if unit.engines or shoots_far(unit)] or [guard])
    return {leader.id: (guard if is_commander(leader) else next(at_the_back)).id for leader in leaders}


def posts(units: Sequence[Unit], guarded: set[str]) -> dict[str, Post]:
    """Return each unit's post. `guarded` holds the ids of those that have a leader with them."""
    wings, found = cycle((-_WING, _WING)), {}
    for unit in units:
        if unit.engines:
            found[unit.id] = Post(REAR)
        elif unit.id in guarded:
            found[unit.id] = Post(SECOND if shoots_far(unit) else RESERVE)
        elif shoots_far(unit):
            found[unit.id] = Post(SECOND)
        elif unit.hauled & CLIMBING_GEAR or unit.troops.moves == "horse":
            found[unit.id] = Post(FRONT, next(wings))
        else:
            found[unit.id] = Post(FRONT)
    return found


def distance_from_post(ground: Ground, side: str, post: Post, square: Square) -> tuple[int, ...]:
    """Rate a square for a post, lower being better. In a fort the ranks count from its own front."""
    camp, fort = ground.camps[side], ground.fort_at(square) if ground.forts else None
    area = fort.area if fort else camp.zone
    behind = {
        "south": square.y - area.first.y,
        "north": area.last.y - square.y,
        "east": square.x - area.first.x,
        "west": area.last.x - square.x,
    }[camp.edge]
    # The line forms opposite a fort, if there is one.
    first, last = (ground.forts[0].area.first, ground.forts[0].area.last) if ground.forts else (area.first, area.last)
    aside = 2 * square.x - first.x - last.x if camp.edge in ("north", "south") else 2 * square.y - first.y - last.y
    return not fort, abs(behind - post.rank), abs(aside - 2 * post.aside)
