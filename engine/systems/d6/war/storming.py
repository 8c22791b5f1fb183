"""How a battle plan gets past walls, with rams to the gate and ladders to the wall, and how it guards them."""

from collections.abc import Collection, Iterable

from engine.board import Square
from engine.rounds.inputs import Order
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.lineup import CLIMBING_GEAR, RAMS, shoots_far
from engine.systems.d6.war.marks import GATE_ARMOUR, WALL_DIFFICULTY, ladders_at
from engine.systems.d6.war.units import Unit

# A climb is worth trying if it needs no more than this from each die.
_FAIR_DIE = 5
# Climbers walk up to this many squares further to find a stretch of wall with nobody behind it.
_DETOUR = 4


def breaks_gates(unit: Unit) -> bool:
    return bool(unit.hauled & RAMS) or any(engine.against_gates for engine in unit.engines)


def assault_order(view: BattleView, unit: Unit) -> Order | None:
    """Return the order by which a unit has the best hope of getting in, or None if it has none."""
    if unit.troops.moves != "foot":
        return None
    ground, athletics = view.ground, unit.troops.rank("athletics")
    gate = any(terrain.passage == "gate" for terrain in ground.features.values())
    ladders = any(ladders_at(wall).of(ground) for wall in ground.barriers_beside(unit.square))
    if gate and unit.hauled & RAMS:
        return Order("batter", {"unit": unit.id})
    if unit.hauled & CLIMBING_GEAR or _FAIR_DIE * (athletics - unit.shaken + ladders) >= WALL_DIFFICULTY.of(ground):
        return Order("scale", {"unit": unit.id})
    return Order("batter", {"unit": unit.id}) if gate and 2 * athletics > GATE_ARMOUR.of(ground) else None


def foot_of_the_wall(view: BattleView, unit: Unit, action: str, claimed: Collection[Square]) -> Square | None:
    """Return the best free square from which to `batter` a gate, or `scale` a wall that has room behind it."""
    ground, wanted = view.ground, "gate" if action == "batter" else "wall"
    rated = []
    for wall in (at for at, terrain in ground.features.items() if terrain.passage == wanted):
        guarded = any(other.side != unit.side for other in view.beside(wall))
        for near in ground.board.around(wall):
            if not ground.admits(near, "foot") or ground.fort_at(near) or near in view.squares or near in claimed:
                continue
            behind = Square(2 * wall.x - near.x, 2 * wall.y - near.y)
            if ground.forts:
                outside = ground.fort_at(behind) is not None
            else:
                outside = unit.square.steps_to(near) < unit.square.steps_to(behind) and ground.admits(behind, "foot")
            if outside and (action == "batter" or behind not in view.squares):
                aside = abs(near.x - unit.square.x) + abs(near.y - unit.square.y)
                rated.append((unit.square.steps_to(near) + (_DETOUR if guarded else 0), aside, near))
    return min(rated)[-1] if rated else None


def might_climb(foe: Unit) -> bool:
    """Say whether a foe at the wall looks like one that could be thrown off it."""
    return foe.troops.moves == "foot" and not foe.hauled & {*RAMS, "siege_tower"}


def place_on_the_wall(view: BattleView, unit: Unit, foes: Iterable[Unit], claimed: Collection[Square]) -> Square | None:
    """Return a free square in the unit's fort from which to meet the nearest climber whom nobody faces yet."""
    ground, fort = view.ground, view.ground.fort_at(unit.square)
    if fort is None:
        return None
    for foe in foes:
        walls = ground.barriers_beside(foe.square) if might_climb(foe) and not fort.area.holds(foe.square) else []
        behind = {at for wall in walls for at in ground.board.around(wall) if fort.area.holds(at)}
        guards = (view.squares[at] for at in behind if at in view.squares)
        if behind.isdisjoint(claimed) and not any(each.side == unit.side and not shoots_far(each) for each in guards):
            free = sorted(at for at in behind if at not in view.squares and ground.admits(at, unit.troops.moves))
            if free:
                return min(free, key=lambda at: abs(at.x - foe.square.x) + abs(at.y - foe.square.y))
    return None
