"""Who is in melee with whom, and moving among enemies."""

from engine.board import Square
from engine.contract.conflict import ConflictRules
from engine.rounds.inputs import Order
from engine.rounds.state import Piece, State
from engine.rounds.targets import distance, foes
from engine.rounds.walking import can_close, path_on_turn, walk
from engine.systems.d10 import arms
from engine.systems.d10.arms import Arm
from engine.systems.d10.bout import Bout
from engine.systems.d10.character import Character
from engine.systems.d10.strikes import provoke
from engine.values import flag, word

STEP, RUN = 5, 10
FREE_DRAW = 4


def stride_after_drawing(quick_draw: int) -> float:
    return RUN if quick_draw >= FREE_DRAW else 7.5 if quick_draw >= 2 else STEP


def slowed_by_drawing(character: Character, arm: Arm | None) -> bool:
    return arm is not None and arms.must_draw(character, arm) and character.level("quick_draw") < FREE_DRAW


def fits_after_drawing(character: Character, arm: Arm, action: str, blows: int = 2) -> bool:
    """`blows` is the number of attacks, or a called shot's multiplier."""
    if action == "attack" or not slowed_by_drawing(character, arm):
        return True
    return character.level("quick_draw") >= 2 and action in ("multiple", "called") and blows <= 2


def free_step(character: Character, arm: Arm | None) -> int:
    """The metres that go with a normal attack or power."""
    return 0 if character.prone or slowed_by_drawing(character, arm) else STEP


def gets_up(character: Character, arm: Arm | None, order: Order) -> bool:
    """Standing takes the place of the 5 m, which drawing a weapon or a long power leaves no time for."""
    power = character.rules.powers.get(word(order.parameters, "power"))
    return flag(order.parameters, "stand") and not slowed_by_drawing(character, arm) and not (power and power.long)


def destination(order: Order) -> Square | None:
    return Square.read(word(order.parameters, "square"))


def can_strike(
    fight: ConflictRules, state: State, piece: Piece, target: Piece, arm: Arm, order: Order, step: int = 0
) -> bool:
    if arm.range:
        return distance(state, piece, target, order, "metres") <= arm.range
    return can_close(fight, state, piece, target, step)


def engaged_with(fight: ConflictRules, state: State, piece: Piece) -> list[Piece]:
    """On a board, the foes alongside. Without one, those whose last melee blow was at the piece, or its at them."""

    def engaged(foe: Piece) -> bool:
        if state.metres_between(piece, foe) is not None:
            return state.in_reach(piece, foe)
        return word(foe.marks, "facing") == piece.id or word(piece.marks, "facing") == foe.id

    return [foe for foe in foes(fight, state, piece) if engaged(foe)]


def travel(bout: Bout, piece: Piece, path: tuple[Square, ...]) -> None:
    """Leaving an enemy's reach provokes: always from a melee, and in passing if nobody else keeps them busy."""
    table, fight = bout.table, bout.fight
    piece, state = table.piece(piece.id), table.state
    if not piece.square:
        return
    in_melee = engaged_with(fight, state, piece)
    watchers = [f for f in foes(fight, state, piece) if f in in_melee or not engaged_with(fight, state, f)]
    walked = 0
    for index, (here, there) in enumerate(zip((piece.square, *path), path, strict=False)):
        left = [f for f in watchers if f.square and f.square.steps_to(here) <= 1 < f.square.steps_to(there)]
        if left and not piece.hidden:
            walk(table, piece, path[walked:index], "d10.actions")
            walked, watchers = index, [foe for foe in watchers if foe not in left]
            provoke(bout, piece, left)
            if not bout.is_able(piece):
                return
    walk(table, piece, path[walked:], "d10.actions")


def go_to(bout: Bout, piece: Piece, order: Order, metres: float) -> bool:
    """Head for the order's square. False where that takes the piece nowhere."""
    goal = destination(order)
    path = path_on_turn(bout.fight, bout.table, piece, goal, metres) if goal else ()
    travel(bout, piece, path)
    if (board := bout.table.state.board) and min(metres, len(path) * board.metres) > STEP:
        bout.running.add(piece.id)
    return bool(path)


def break_off(bout: Bout, piece: Piece) -> None:
    table = bout.table
    provoke(bout, piece, engaged_with(bout.fight, table.state, table.piece(piece.id)))
    for other in table.state.pieces:
        if piece.id in (other.id, word(other.marks, "facing")):
            table.set_mark(other, "facing", None)


def stand_up(bout: Bout, piece: Piece) -> None:
    if bout.now(piece).prone:
        bout.table.set_mark(piece, "posture", "standing")
        bout.table.tell("d10.trip", "d10.stands-up", piece=piece)
