"""What happened in a round. Events are the only thing that changes a state."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import Roll
from engine.rounds.audience import EVERYONE, Audience, Onlooker
from engine.rounds.state import State
from engine.rounds.workings import Working
from engine.values import Value, Values
from engine.words import Message, Text

Scope = Literal["sheet", "marks", "state"]


class Change(Struct, frozen=True):
    """One value going from `before` to `after`, where None stands for absent.

    A change with no label is bookkeeping, and is shown to nobody.
    """

    scope: Scope
    piece: str
    key: str
    before: Value | None
    after: Value | None
    label: Text | None = None
    owner: str = ""
    audience: Audience = EVERYONE


class EventRoll(Struct, frozen=True):
    """A roll within an event.

    It has two audiences, because the dice and modifiers give away the roller's numbers, and the target someone else's.
    """

    address: str
    roller: str
    roll: Roll
    audience: Audience = EVERYONE
    target_audience: Audience = EVERYONE


class Arrow(Struct, frozen=True):
    """A move or an attack to draw on the board."""

    kind: Literal["move", "attack"]
    start: str
    end: str
    side: str


class Event(Struct, frozen=True, omit_defaults=True):
    """One thing that happened, with the rolls, workings and changes that went with it.

    Whoever misses one of the `secrets` (audiences by argument) reads the phrase `<key>-veiled` instead.
    """

    rule: str
    message: Message
    turn: str = ""
    rolls: tuple[EventRoll, ...] = ()
    changes: tuple[Change, ...] = ()
    audience: Audience = EVERYONE
    secrets: dict[str, Audience] = {}
    arrow: Arrow | None = None
    # Arithmetic that has no place in the story.
    minor: bool = False
    workings: tuple[Working, ...] = ()


class ChangedSince(Exception):
    """A value is no longer what a change expects to find."""

    def __init__(self, change: Change) -> None:
        super().__init__(change.key)
        self.change = change


def seen_by(events: Iterable[Event], onlooker: Onlooker) -> tuple[Event, ...]:
    """Return the events as one reader may know them, built from the parts that they see."""
    return tuple(_as_seen(event, onlooker) for event in events if onlooker.sees(event.audience))


def _as_seen(event: Event, onlooker: Onlooker) -> Event:
    veiled = {name for name, audience in event.secrets.items() if not onlooker.sees(audience)}
    arguments = {name: value for name, value in event.message.arguments.items() if name not in veiled}
    rolls = tuple(
        EventRoll(
            shown.address if onlooker.is_gm else "",
            shown.roller,
            shown.roll if onlooker.sees(shown.target_audience) else replace(shown.roll, target=None),
        )
        for shown in event.rolls
        if onlooker.sees(shown.audience)
    )
    return Event(
        event.rule,
        Message(event.message.key + ("-veiled" if veiled else ""), arguments),
        event.turn if onlooker.is_gm else "",
        rolls,
        tuple(
            replace(change, audience=EVERYONE)
            for change in event.changes
            if change.label and onlooker.sees(change.audience)
        ),
        arrow=event.arrow,
        minor=event.minor,
        workings=tuple(seen for working in event.workings if (seen := working.seen_by(onlooker))),
    )


def net_changes(events: Iterable[Event]) -> tuple[Change, ...]:
    """Return one change for each value that ends up different, from its first state to its last."""
    net: dict[tuple[str, str, str], Change] = {}
    for change in (change for event in events for change in event.changes):
        place = (change.scope, change.piece, change.key)
        net[place] = replace(change, before=net[place].before) if place in net else change
    return tuple(change for change in net.values() if change.before != change.after)


def apply(state: State, changes: Iterable[Change]) -> State:
    """Return the state after the changes. Raises `ChangedSince` if a value is not the one a change started from."""
    pieces, marks = {piece.id: piece for piece in state.pieces}, state.marks
    for change in changes:
        if change.scope == "state":
            marks = changed(marks, change)
        elif (piece := pieces.get(change.piece)) is None:
            raise ChangedSince(change)
        else:
            pieces[piece.id] = replace(piece, **{change.scope: changed(getattr(piece, change.scope), change)})
    return replace(state, pieces=tuple(pieces.values()), marks=marks)


def reversal(changes: Iterable[Change]) -> tuple[Change, ...]:
    """Return the changes that undo these."""
    return tuple(replace(change, before=change.after, after=change.before) for change in reversed(tuple(changes)))


def changed(values: Values, change: Change) -> Values:
    """Return the values after one change. Raises `ChangedSince` if the value is not the one it started from."""
    if values.get(change.key) != change.before:
        raise ChangedSince(change)
    if change.after is None:
        return {key: value for key, value in values.items() if key != change.key}
    return values | {change.key: change.after}
