"""What people put into a round: declarations, the GM's overrides and rulings, and answers."""

from collections.abc import Iterable

from msgspec import Struct

from engine.dice.results import Outcome
from engine.fields import Choice, Field, with_defaults
from engine.values import Values
from engine.words import Message, Text

# The action that is always on offer: free text for the GM to rule on.
SOMETHING_ELSE = "other"


class Action(Struct, frozen=True):
    """Something that a piece can be ordered to do, with the fields that the order fills in."""

    key: str
    label: Text
    fields: tuple[Field, ...] = ()
    rule: str = ""
    help: Text | None = None


class Slot(Struct, frozen=True):
    """Room for one order in a declaration, with the actions that can fill it."""

    label: Text
    actions: tuple[Action, ...]
    optional: bool = False


class Order(Struct, frozen=True, forbid_unknown_fields=True):
    """An action's key, and values for its fields."""

    action: str
    parameters: Values = {}


# An optional slot that was left empty holds an order with no action, so that the others keep their places.
NO_ORDER = Order("")
Declaration = tuple[Order, ...]


class Override(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The GM's change to the roll at `address`: faces by die index (from 0), a modifier, an outcome."""

    address: str
    faces: dict[int, int] = {}
    modifier: int = 0
    outcome: Outcome | None = None
    reason: str = ""


class Ruling(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Something the GM decrees for a piece, at the `start`, at the `end`, or after the turn of the piece `moment`."""

    piece: str
    moment: str = "end"
    harm: int = 0
    track: str = ""
    condition: str = ""
    rounds: int = 0
    modifier: int = 0
    stops: bool = False
    lift: str = ""
    reason: str = ""


class Question(Struct, frozen=True):
    """The round waits here for whoever commands `piece`. The message holds only what they need in order to answer."""

    address: str
    piece: str
    rule: str
    message: Message
    choices: tuple[Choice, ...]
    # What a forecast answers, where that is not the first choice.
    usual: str = ""


class Inputs(Struct, frozen=True):
    """All that people decide in a round. Declarations go by piece id, and answers by their question's address."""

    declarations: dict[str, Declaration] = {}
    overrides: tuple[Override, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    answers: dict[str, str] = {}
    # By piece id. See `engine.rounds.plans`.
    plans: dict[str, Values] = {}


def find_action(slot: Slot, order: Order) -> Action | None:
    return next((action for action in slot.actions if action.key == order.action), None)


def with_usual_parameters(slots: Iterable[Slot], orders: Declaration) -> Declaration:
    """Give every parameter that was left out its default."""
    completed = list(orders)
    for index, (slot, order) in enumerate(zip(slots, orders, strict=False)):
        if action := find_action(slot, order):
            completed[index] = Order(order.action, with_defaults(action.fields, order.parameters))
    return tuple(completed)
