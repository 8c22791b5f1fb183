"""How a system describes its forms, and the checks that every form shares."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.values import Readable, Value, Values
from engine.words import Argument, Message, Text, text

Kind = Literal["number", "text", "long_text", "choice", "flag", "table", "square", "key"]
# Who may change a sheet field besides the GM: its player at any time, its player until approval, or nobody.
Editor = Literal["player", "creation", "gm"]

NUMBER_LIMIT = 1_000_000_000
TEXT_LIMITS = {"text": 200, "long_text": 20_000, "key": 80, "square": 12, "choice": 200}
ROW_LIMIT = 200


class Need(Struct, frozen=True):
    """What it takes to use a choice: at least so much in a number field of the same form."""

    field: str
    least: int
    # That field's name.
    label: Text


class Checklist(Struct, frozen=True):
    """Has a table drawn as boxes to tick, one for each choice of its first column, under the choices' headings.

    The rows under a heading can be taken as a bundle, which writes their choices' `bundle` in `column`.
    """

    column: str
    # How many rows one bundle holds, and the words on the switch that takes it.
    size: int
    label: Text


class Choice(Struct, frozen=True):
    """One option of a `choice` field."""

    value: str
    label: Text
    # The heading that it is listed under, in a long list.
    group: Text | None = None
    # What a table row that starts with this choice rolls.
    check: str = ""
    # A form offers first the choices whose need is met. Only the system's review refuses the others.
    need: Need | None = None
    # In a `Checklist`, the bundle that it belongs to.
    bundle: str = ""


class Field(Struct, frozen=True):
    """One input. A `key` column is never shown: it keeps a table row's identity when the row is renamed."""

    key: str
    label: Text
    kind: Kind = "number"
    default: Value | None = None
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[Choice, ...] = ()
    columns: tuple["Field", ...] = ()
    help: Text | None = None
    editor: Editor = "player"
    check: str = ""
    rule: str = ""
    # Drawn on the same line as the field before it, such as a skill's specialisation.
    beside: bool = False
    # For a choice that goes with a check: it matters only to checks whose key starts so.
    applies_to: str = ""
    # The key of a table on the same form. Only what that table lists is offered, or for a text, suggested.
    listed_in: str = ""
    # Seldom changed, so the sheet's editor folds it away.
    advanced: bool = False
    checklist: Checklist | None = None

    @property
    def initial(self) -> Value:
        """The value of a field that nobody has filled in."""
        if self.default is not None:
            return self.default
        match self.kind:
            case "number":
                return max(0, self.minimum or 0)
            case "flag":
                return False
            case "table":
                return ()
            case "choice" if self.choices:
                return self.choices[0].value
        return ""


class Group(Struct, frozen=True):
    """Fields shown together under a heading."""

    key: str
    label: Text
    fields: tuple[Field, ...]
    help: Text | None = None
    # The step of the sheet's editor that it shares with other groups. Without one, it is a step by itself.
    step: Text | None = None


class Problem(Struct, frozen=True):
    """Why something is refused. `field` is empty when no one field is to blame."""

    field: str
    rule: str
    message: Message


def problem(field: str, rule: str, key: str, /, **arguments: Argument) -> Problem:
    """Make a `Problem` whose message is the phrase `key` with these arguments."""
    return Problem(field, rule, Message(key, arguments))


def choices(prefix: str, *values: str) -> tuple[Choice, ...]:
    """Make choices whose labels are the phrases `<prefix><value>`."""
    return tuple(Choice(value, text(prefix + value)) for value in values)


def advanced(*fields: Field) -> tuple[Field, ...]:
    """Mark fields as seldom changed."""
    return tuple(replace(field, advanced=True) for field in fields)


def fields_of(groups: Iterable[Group]) -> tuple[Field, ...]:
    return tuple(field for group in groups for field in group.fields)


def with_defaults(fields: Iterable[Field], values: Readable) -> Values:
    """Fill in what is missing. Values that no field describes any more are kept."""
    filled: Values = dict(values)
    for field in fields:
        value = filled.setdefault(field.key, field.initial)
        if isinstance(value, tuple):
            initials = {column.key: column.initial for column in field.columns}
            blank = {key: initial for key, initial in initials.items() if not isinstance(initial, tuple)}
            filled[field.key] = tuple(blank | row for row in value)
    return filled


def field_problems(fields: Iterable[Field], values: Readable) -> Iterator[Problem]:
    """Yield a problem for each wrong type, number out of range and unknown choice."""
    for field in fields:
        if field.key in values:
            yield from _value_problems(field, values[field.key], field.key)


def _value_problems(field: Field, value: Value, key: str) -> Iterator[Problem]:
    def refuse(phrase: str, **arguments: Argument) -> Problem:
        return problem(key, field.rule, f"field.{phrase}", field=field.label, **arguments)

    if type(value) is not type(field.initial):
        yield refuse("wrong-type")
    elif isinstance(value, tuple):
        if len(value) > (most := field.maximum or ROW_LIMIT):
            yield refuse("too-many-rows", limit=most)
        for row in value:
            for column in field.columns:
                if column.key in row:
                    yield from _value_problems(column, row[column.key], key)
    elif isinstance(value, str):
        if field.kind == "choice" and all(choice.value != value for choice in field.choices):
            yield refuse("not-a-choice")
        elif len(value) > TEXT_LIMITS[field.kind]:
            yield refuse("too-long", limit=TEXT_LIMITS[field.kind])
        elif "\x00" in value:
            yield refuse("wrong-type")
    else:
        least = -NUMBER_LIMIT if field.minimum is None else field.minimum
        most = NUMBER_LIMIT if field.maximum is None else field.maximum
        if value < least:
            yield refuse("too-low", limit=least)
        elif value > most:
            yield refuse("too-high", limit=most)
