"""Moving units: toward a square, away from a foe, and off the field."""

from engine.board import Square
from engine.rounds.events import Arrow
from engine.rounds.workings import Sum
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.ground import Area, strip_along
from engine.systems.d6.war.marks import BURNING, WORKS
from engine.systems.d6.war.morale import hurt, leave
from engine.systems.d6.war.rolls import roll_die
from engine.systems.d6.war.units import Unit
from engine.words import text


def walk(battle: BattleRound, unit: Unit, path: list[Square], phrase: str = "moves") -> list[Square]:
    """Follow a path that the unit can afford, and return the part that it covered.

    It passes through friends but cannot stop on one, and halts on finding a hidden enemy.
    """
    taken: list[Square] = []
    for square in path:
        if square in battle.squares and battle.squares[square].side != unit.side:
            break
        taken.append(square)
        if any(foe.piece.hidden for foe in _foes_beside(battle, unit, square)):
            break
    found = _foes_beside(battle, unit, taken[-1] if taken else unit.square)
    while taken and taken[-1] in battle.squares:
        taken.pop()
    if taken:
        if unit.piece.hidden and any(not battle.ground.at(at).cover or _foes_beside(battle, unit, at) for at in taken):
            battle.reveal(unit)
        relocate(battle, unit, taken[-1], "war.movement", phrase, len(taken))
    for foe in found:
        battle.reveal(foe)
    return taken


def relocate(battle: BattleRound, unit: Unit, square: Square, rule: str, phrase: str, steps: int = 2) -> None:
    """Put a unit on a square as its move for the round, and tell of it."""
    arrow = Arrow("move", str(unit.square), str(square), unit.side)
    battle.moved.add(unit.id)
    battle.mark(unit, WORKS, None)
    battle.place(unit, square)
    battle.tell(rule, phrase, arrow, unit=unit, metres=steps * battle.ground.board.metres)
    spot(battle, unit)


def spot(battle: BattleRound, unit: Unit) -> None:
    """Reveal a unit and any enemies on the squares beside it to each other."""
    for foe in _foes_beside(battle, unit, unit.square):
        battle.reveal(unit)
        battle.reveal(foe)


def advance(battle: BattleRound, unit: Unit, goal: Square, *, running: bool) -> bool:
    """Move a unit as far towards `goal` as it can go this round. Return whether it has arrived."""
    path = battle.way_to(unit, goal, battle.foes(unit), running=running)
    steps = battle.affordable(unit, path, running=running)
    if not walk(battle, unit, path[:steps], "runs" if running else "moves") and unit.square != goal:
        battle.tell_side(unit.side, "war.movement", "way-blocked", unit=unit)
    return unit.square == goal


def back_away(battle: BattleRound, unit: Unit, threat: Square, *, halved: bool) -> None:
    """Move a unit away from `threat`, for as long as each step takes it further."""

    def distance(square: Square) -> tuple[int, int]:
        return square.steps_to(threat), -((square.x - unit.square.x) ** 2 + (square.y - unit.square.y) ** 2)

    path, at, foes = [], unit.square, battle.foes(unit)
    for _ in range(battle.steps(unit.movement())):
        around = battle.ground.board.around(at)
        best = max(
            (n for n in around if battle.routes.can_step(at, n, unit.troops.moves, foes)), key=distance, default=at
        )
        if best.steps_to(threat) <= at.steps_to(threat):
            break
        path.append(best)
        at = best
    walk(battle, unit, path[: battle.affordable(unit, path, halved=halved)], "falls-back")


def head_home(battle: BattleRound, unit: Unit, by_edge: str = "") -> None:
    """Move a unit toward an edge, its own unless another is named, and on off the field."""
    edge = strip_along(battle.ground.board, by_edge or battle.ground.camps[unit.side].edge, depth=1)
    march_off(battle, unit, edge, "flees" if unit.morale == "routed" else "retreats")


def march_off(battle: BattleRound, unit: Unit, edge: Area, phrase: str) -> None:
    """Move a unit toward a stretch of the field's edge, and off the field if it has a step left on getting there."""
    path = battle.routes.find(unit.square, edge, unit.troops.moves, battle.foes(unit))
    routed = unit.morale == "routed"
    last = path[-1] if path else unit.square
    steps = battle.affordable(unit, [*path, last], running=phrase == "runs")
    taken = walk(battle, unit, path[:steps], phrase)
    if routed and BURNING.of(unit.piece):
        _spread_flames(battle, unit, taken)
    if unit.on_field and steps > len(path) and edge.holds(unit.square):
        leave(battle, unit, "war.movement", "leaves")


def _spread_flames(battle: BattleRound, unit: Unit, path: list[Square]) -> None:
    passed = {other.id: other for square in path for other in battle.beside(square) if other is not unit}
    for other in passed.values():
        if other.on_field:
            caught = roll_die(battle, other, "sparks", text("war.flames")).total == 1
            battle.tell("war.boiling-oil", "singed" if caught else "not-singed", unit=other, other=unit)
            if caught:
                hurt(battle, other, Sum.of(1, text("war.flames")))


def _foes_beside(battle: BattleRound, unit: Unit, square: Square) -> list[Unit]:
    return [other for other in battle.beside(square) if other.side != unit.side]
