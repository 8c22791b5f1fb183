"""Moving units: toward a square, away from a foe, and off the field."""

from engine.board import Square
from engine.rounds.events import Arrow
from engine.systems.d6.war.fray import Fray
from engine.systems.d6.war.ground import strip_along
from engine.systems.d6.war.marks import BURNING, WORKS
from engine.systems.d6.war.morale import hurt, leave
from engine.systems.d6.war.rolls import roll_die
from engine.systems.d6.war.units import Unit
from engine.words import text


def walk(fray: Fray, unit: Unit, path: list[Square], phrase: str = "moves") -> list[Square]:
    """Follow a path that the unit can afford, and return the part that it covered.

    It passes through friends but cannot stop on one, and halts on finding a hidden enemy.
    """
    taken: list[Square] = []
    for square in path:
        if square in fray.squares and fray.squares[square].side != unit.side:
            break
        taken.append(square)
        if any(foe.piece.hidden for foe in _foes_beside(fray, unit, square)):
            break
    found = _foes_beside(fray, unit, taken[-1] if taken else unit.square)
    while taken and taken[-1] in fray.squares:
        taken.pop()
    if taken:
        if unit.piece.hidden and any(not fray.ground.at(at).cover or _foes_beside(fray, unit, at) for at in taken):
            fray.reveal(unit)
        relocate(fray, unit, taken[-1], "war.movement", phrase, len(taken))
    for foe in found:
        fray.reveal(foe)
    return taken


def relocate(fray: Fray, unit: Unit, square: Square, rule: str, phrase: str, steps: int = 2) -> None:
    arrow = Arrow("move", str(unit.square), str(square), unit.side)
    fray.moved.add(unit.id)
    fray.mark(unit, WORKS, None)
    fray.place(unit, square)
    fray.tell(rule, phrase, arrow, unit=unit, metres=steps * fray.ground.board.metres)
    spot(fray, unit)


def spot(fray: Fray, unit: Unit) -> None:
    """Enemies on adjacent squares see each other."""
    for foe in _foes_beside(fray, unit, unit.square):
        fray.reveal(unit)
        fray.reveal(foe)


def advance(fray: Fray, unit: Unit, goal: Square, *, running: bool) -> bool:
    """True when there is no further to go."""
    path = fray.way_to(unit, goal, fray.foes(unit), running=running)
    steps = fray.affordable(unit, path, running=running)
    if not walk(fray, unit, path[:steps], "runs" if running else "moves") and unit.square != goal:
        fray.whisper(unit.side, "war.movement", "way-blocked", unit=unit)
    return unit.square == goal


def back_away(fray: Fray, unit: Unit, threat: Square, *, halved: bool) -> None:
    def distance(square: Square) -> tuple[int, int]:
        return square.steps_to(threat), -((square.x - unit.square.x) ** 2 + (square.y - unit.square.y) ** 2)

    path, at, foes = [], unit.square, fray.foes(unit)
    for _ in range(fray.steps(unit.movement())):
        around = fray.ground.board.around(at)
        best = max(
            (n for n in around if fray.routes.can_step(at, n, unit.troops.moves, foes)), key=distance, default=at
        )
        if best.steps_to(threat) <= at.steps_to(threat):
            break
        path.append(at := best)
    walk(fray, unit, path[: fray.affordable(unit, path, halved=halved)], "falls-back")


def head_home(fray: Fray, unit: Unit) -> None:
    """Toward its own edge, and off the field if it has a step left on getting there."""
    edge = strip_along(fray.ground.board, fray.ground.camps[unit.side].edge, 1)
    path, routed = fray.routes.find(unit.square, edge, unit.troops.moves, fray.foes(unit)), unit.morale == "routed"
    last = path[-1] if path else unit.square
    steps = fray.affordable(unit, [*path, last])
    taken = walk(fray, unit, path[:steps], "flees" if routed else "retreats")
    if routed and BURNING.of(unit.piece):
        _spread_flames(fray, unit, taken)
    if unit.on_field and steps > len(path) and edge.holds(unit.square):
        leave(fray, unit, "war.movement", "leaves")


def _spread_flames(fray: Fray, unit: Unit, path: list[Square]) -> None:
    passed = {other.id: other for square in path for other in fray.beside(square) if other is not unit}
    for other in passed.values():
        if other.on_field:
            caught = roll_die(fray, other, "sparks", text("war.flames")).total == 1
            fray.tell("war.boiling-oil", "singed" if caught else "not-singed", unit=other, other=unit)
            if caught:
                hurt(fray, other, 1)


def _foes_beside(fray: Fray, unit: Unit, square: Square) -> list[Unit]:
    return [other for other in fray.beside(square) if other.side != unit.side]
