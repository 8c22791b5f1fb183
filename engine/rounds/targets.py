"""Choosing whom to act on, and whom instead when they are gone."""

from collections.abc import Callable, Iterable

from engine.contract.conflict import ConflictRules
from engine.fields import Choice, Field, choices
from engine.rounds.events import Arrow
from engine.rounds.inputs import Order
from engine.rounds.state import HIDDEN, Piece, State
from engine.rounds.table import Table
from engine.values import number, word
from engine.words import Text, text

# What a form suggests where distances are declared.
USUAL_DISTANCE = 10


def foes(rules: ConflictRules, state: State, piece: Piece) -> list[Piece]:
    """List the enemies still standing and in sight, nearest first; without a board, in the order they joined."""
    standing = [
        other for other in state.pieces if other.side != piece.side and not other.hidden and rules.is_active(other)
    ]
    return sorted(standing, key=lambda foe: state.metres_between(piece, foe) or 0)


def piece_choices(pieces: Iterable[Piece]) -> tuple[Choice, ...]:
    return tuple(Choice(piece.id, Text.plain(piece.name)) for piece in pieces)


def target_choices(rules: ConflictRules, state: State, piece: Piece) -> tuple[Choice, ...]:
    """List standing foes first, then anyone else who is present: a fallen enemy, or a friend one turns on."""
    first = foes(rules, state, piece)
    listed = {piece.id, *(foe.id for foe in first)}
    return piece_choices([*first, *(other for other in state.pieces if other.id not in listed and not other.gone)])


def target_fields(rules: ConflictRules, state: State, piece: Piece, fallback: str = "nearest") -> tuple[Field, Field]:
    """Make an order's two fields for aiming: the target, and whom to take instead if that one is gone."""
    instead = (*choices("round.fallback-", "nearest", "none", "same"), *piece_choices(foes(rules, state, piece)))
    return (
        Field("target", text("round.target"), "choice", choices=target_choices(rules, state, piece)),
        Field("fallback", text("round.fallback"), "choice", fallback, choices=instead, rule="round.fallback"),
    )


def distance(state: State, piece: Piece, target: Piece, order: Order, declared: str = "distance") -> int:
    """Return the metres to a target: as measured on the board, or else as the order's parameter `declared` says."""
    measured = state.metres_between(piece, target)
    return number(order.parameters, declared) if measured is None else measured


def aim(
    rules: ConflictRules,
    table: Table,
    piece: Piece,
    order: Order,
    possible: Callable[[Piece], bool] = lambda target: True,
) -> Piece | None:
    """Return the declared target if it can still be attacked, or else the fallback, or else None and tell why."""
    state, fallback = table.state, word(order.parameters, "fallback", "nearest")
    target = state.find(word(order.parameters, "target"))
    present = target is not None and target.in_view
    if target and present and possible(target) and (rules.is_active(target) or fallback == "same"):
        table.attacked[piece.id] = target.id
        return target
    # Asking whether an attack is possible can mean searching for a path, so stop at the first foe for whom it is.
    others = (foe for foe in foes(rules, state, piece) if fallback in ("nearest", foe.id) and possible(foe))
    if other := next(others, None):
        table.attacked[piece.id] = other.id
        table.tell("round.fallback", "round.falls-back", piece=piece, target=other)
        return other
    out_of_reach = target and present and rules.is_active(target)
    table.tell("round.fallback", "round.out-of-reach" if out_of_reach else "round.no-target", piece=piece)
    return None


def break_cover(table: Table, piece: Piece) -> None:
    """Bring a piece out of hiding. Call it before the piece acts on another, so that its victim reads what happened."""
    if table.piece(piece.id).hidden:
        table.set_mark(piece, HIDDEN, None)
        table.tell("round.hidden", "round.appears", piece=piece)


def attack_arrow(attacker: Piece, target: Piece) -> Arrow | None:
    """Return the arrow to draw for an attack, or None unless both pieces are on the board."""
    if attacker.square and target.square:
        return Arrow("attack", str(attacker.square), str(target.square), attacker.side)
    return None
