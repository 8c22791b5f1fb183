"""What a piece may declare. All of it is worked out from what that piece can see, so no refusal gives anything away."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.fields import Field, Problem, field_problems, problem
from engine.rounds.audience import Onlooker
from engine.rounds.inputs import (
    NO_ORDER,
    SOMETHING_ELSE,
    Action,
    Declaration,
    Order,
    Slot,
    find_action,
)
from engine.rounds.state import Piece, State
from engine.values import word
from engine.words import text


def visible_to(rules: ConflictRules, state: State, onlooker: Onlooker) -> State:
    """Return the state without the pieces that this reader cannot see."""
    return replace(state, pieces=tuple(piece for piece in state.pieces if onlooker.sees(rules.who_sees(piece))))


def known_to(rules: ConflictRules, state: State, piece: Piece) -> State:
    """Return the state without the pieces that this piece cannot see."""
    return visible_to(rules, state, Onlooker.of([piece.id], [piece.side]))


def declarers_views(rules: ConflictRules, state: State) -> Iterator[tuple[Piece, State]]:
    """Yield each declarer with the state known to it. Those who see the same pieces share one state, for speed."""
    relevant_badges = {badge for piece in state.pieces for badge in rules.who_sees(piece)}
    views: dict[frozenset[str], State] = {}
    for piece in rules.declarers(state):
        badges = Onlooker.of([piece.id], [piece.side]).badges & relevant_badges
        if badges not in views:
            views[badges] = visible_to(rules, state, Onlooker(badges))
        yield piece, views[badges]


def offer(rules: ConflictRules, state: State, piece: Piece) -> tuple[Slot, ...]:
    """Return the system's slots for a piece, with "something else" added to the first."""
    if not (slots := rules.slots(known_to(rules, state, piece), piece)):
        return ()
    what = Field("text", text("round.what"), "long_text")
    other = Action(SOMETHING_ELSE, text("round.something-else"), (what,), "round.something-else")
    return (replace(slots[0], actions=(*slots[0].actions, other)), *slots[1:])


def complete(rules: ConflictRules, state: State, piece: Piece, orders: Declaration) -> Declaration:
    """Fill in the parameters that a piece's orders leave out."""
    return rules.fill_in(state, piece, orders)


def declaration_problems(rules: ConflictRules, state: State, piece: Piece, orders: Declaration) -> list[Problem]:
    """List why orders cannot be declared. A problem's field is `<slot index>.<parameter>`, or `<slot index>.action`."""
    slots = offer(rules, state, piece)
    if len(orders) > len(slots):
        return [problem("", "round.declaring", "round.too-many-orders", limit=len(slots))]
    problems = [
        replace(found, field=f"{index}.{found.field}")
        for index, slot in enumerate(slots)
        for found in _order_problems(slot, orders[index] if index < len(orders) else NO_ORDER)
    ]
    known = known_to(rules, state, piece)
    return problems or list(rules.problems(known, piece, complete(rules, known, piece, orders)))


def _order_problems(slot: Slot, order: Order) -> list[Problem]:
    if slot.optional and not order.action:
        return []
    if (action := find_action(slot, order)) is None:
        return [problem("action", "round.declaring", "round.not-on-offer")]
    if unknown := sorted(order.parameters.keys() - {field.key for field in action.fields}):
        return [problem("action", "round.declaring", "round.unknown-parameter", name=unknown[0])]
    if order.action == SOMETHING_ELSE and not word(order.parameters, "text").strip():
        return [problem("text", "round.something-else", "round.say-what")]
    return list(field_problems(action.fields, order.parameters))
