"""An encounter's board at some moment, as one reader may see it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from campaigns.core.viewers import Viewer
from combat.access.encounters import onlooker_of, reads_orders
from combat.board.drawing import Drawing
from combat.extensions import board_drawers
from combat.fight import Fight
from combat.models.rounds import ResultRound
from engine.board import Square
from engine.rounds.audience import Onlooker
from engine.rounds.declaring import visible_to
from engine.rounds.events import Arrow, Event, apply, net_changes, seen_by
from engine.rounds.state import State
from engine.values import rows, word


@dataclass(frozen=True)
class Sight:
    """What a board's drawer is given: one state of an encounter, and who is looking."""

    viewer: Viewer
    fight: Fight
    onlooker: Onlooker
    # It has a board, and only the pieces that the onlooker sees. Their sheets and marks still hold every secret.
    state: State
    # The round is yet to be played from this state, so reach and range are worth working out.
    planning: bool


def drawing_of(
    viewer: Viewer, fight: Fight, state: State, events: Iterable[Event] = (), *, planning: bool = False
) -> Drawing | None:
    """Draw a state for the viewer, with the arrows of the events that they saw. Return None if there is no board."""
    drawer = board_drawers.get(fight.encounter.kind)
    if drawer is None or state.board is None:
        return None
    onlooker = onlooker_of(viewer, fight)
    drawing = drawer(Sight(viewer, fight, onlooker, visible_to(fight.rules, state, onlooker), planning))
    return replace(drawing, arrows=[*drawing.arrows, *(e.arrow for e in seen_by(events, onlooker) if e.arrow)])


def as_it_stands(viewer: Viewer, fight: Fight) -> Drawing | None:
    """Draw the open round, with arrows for the orders that the viewer may read."""
    if fight.stored.board is None:
        return None
    drawing = drawing_of(viewer, fight, fight.state, planning=fight.encounter.running)
    return replace(drawing, plans=[*drawing.plans, *_plans(viewer, fight, drawing)]) if drawing else None


def as_previewed(viewer: Viewer, fight: Fight) -> Drawing | None:
    """Draw, for the GM alone, where the exchange would leave everyone, or how far it gets before a question.

    The arrows are those of its last round.
    """
    if not viewer.is_gm or fight.stored.board is None or fight.preview is None:
        return None
    last = fight.preview.rounds[-1]
    after = last.played.resolution.state or apply(last.played.before, net_changes(last.events))
    return drawing_of(viewer, fight, after, last.events)


def after(viewer: Viewer, fight: Fight, played: ResultRound) -> Drawing | None:
    """Draw the board as a round left it."""
    return drawing_of(viewer, fight, played.state, played.events)


def before(viewer: Viewer, fight: Fight, played: ResultRound) -> Drawing | None:
    """Draw the board as a round found it."""
    return drawing_of(viewer, fight, played.state_before)


def _plans(viewer: Viewer, fight: Fight, drawing: Drawing) -> Iterator[Arrow]:
    squares = {token.id: token.square for token in drawing.tokens}
    for piece in fight.declarers.values():
        if piece.id not in fight.declarations or not reads_orders(viewer, fight, piece):
            continue
        reached: dict[str, Square] = {}
        for order in fight.declarations[piece.id].orders:
            actor = word(order.parameters, "unit") or piece.id
            if (start := reached.get(actor) or squares.get(actor)) is None:
                continue
            if goal := Square.read(word(order.parameters, "square")):
                yield Arrow("move", str(start), str(goal), piece.side)
                start = reached[actor] = goal
            listed = (row for key in order.parameters for row in rows(order.parameters, key))
            for aimed in (word(order.parameters, "target"), *(word(row, "target") for row in listed)):
                if target := squares.get(aimed):
                    yield Arrow("attack", str(start), str(target), piece.side)
