"""Forms drawn from a system's own description of its fields."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence

from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.models import random_id
from campaigns.core.described.display import RowLine, in_words, row_facts, row_line
from engine.fields import ROW_LIMIT, Field
from engine.values import Cell, Readable, Row, Value, Values, row_name, rows
from engine.words import Text, message

Editable = Callable[[Field], bool]


@dataclasses.dataclass
class Control:
    """A field ready for `described/control.html`."""

    field: Field
    name: str
    value: Value
    editable: bool
    errors: Sequence[str] = ()
    beside: list["Control"] = dataclasses.field(default_factory=list)
    rows: list["ControlRow"] = dataclasses.field(default_factory=list)
    blank_row: "ControlRow | None" = None

    # The condition under which `forms.js` shows it.
    shown_when: str = ""

    @property
    def options(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """By heading. A value that the catalogue has lost stays on offer, so that saving does not destroy it."""
        language, listed = get_language(), dict[str, list[tuple[str, str]]]()
        if all(choice.value != self.value for choice in self.field.choices):
            listed[""] = [(str(self.value), _("(no longer on the list)"))]
        for choice in self.field.choices:
            heading = choice.group.say(language) if choice.group else ""
            listed.setdefault(heading, []).append((choice.value, choice.label.say(language)))
        return list(listed.items())

    @property
    def add_label(self) -> str:
        """For a table: “Add skill”, after its first column. Blank if only someone else can fill that in."""
        if self.blank_row is None or not self.blank_row.cells[0].editable:
            return ""
        if self.blank_row.title:
            return _("Add a row")
        return _("Add %(thing)s") % {"thing": self.blank_row.cells[0].field.label.say(get_language()).lower()}

    @property
    def shown(self) -> str:
        return in_words(self.field, self.value)

    @property
    def shown_rows(self) -> list[RowLine]:
        return [row_line(self.field, row) for row in self.value] if isinstance(self.value, tuple) else []


@dataclasses.dataclass
class ControlRow:
    name: str
    # Its index in the table as the form found it; blank for a row that has just been added.
    origin: str
    key: str
    cells: list[Control]
    # A catalogue's row is drawn folded to these, unless it has unsaved changes. Other rows have no title.
    title: str = ""
    facts: str = ""
    open: bool = False


def controls(
    fields: Iterable[Field],
    values: Readable,
    errors: Mapping[str, Sequence[str]] | None = None,
    prefix: str = "",
    editable: Editable = lambda described: True,
    originals: Readable | None = None,
) -> list[Control]:
    """`originals` are the values that `read_values` will be given, where the form shows others."""
    drawn: list[Control] = []
    for described in (described for described in fields if described.kind != "key"):
        name, may_edit = prefix + described.key, editable(described)
        value = values.get(described.key, described.initial)
        control = Control(described, name, value, may_edit, (errors or {}).get(described.key, ()))
        if isinstance(value, tuple) and may_edit:
            _draw_table(control, value, rows(values if originals is None else originals, described.key), editable)
        # Only a switch shares a line: two steppers on one leave it unclear which label is whose.
        shares = described.beside and described.kind == "flag" and drawn and drawn[-1].editable == may_edit
        (drawn[-1].beside if shares else drawn).append(control)
    return drawn


def check_controls(fields: Iterable[Field], values: Readable, prefix: str, chooser: str) -> list[Control]:
    """The choices that go with a check, each shown while the list named `chooser` holds one that it applies to."""
    drawn = controls(fields, values, prefix=prefix)
    return [dataclasses.replace(each, shown_when=f"{chooser}^={each.field.applies_to}") for each in drawn]


def _draw_table(control: Control, table: tuple[Row, ...], originals: tuple[Row, ...], editable: Editable) -> None:
    def draw(index: object, origin: object, row: Row) -> ControlRow:
        name = f"{control.name}.{index}"
        cells = controls(control.field.columns, row, None, f"{name}.", editable)
        drawn = ControlRow(name, str(origin), str(row.get(key_column, "")), cells, open=row not in originals)
        # What the GM alone sets in a row is not worth its room until they have.
        drawn.cells = [c for c in cells if c.editable or c is cells[0] or c.value != c.field.initial]
        if any(column.key == "name_en" for column in control.field.columns):
            drawn.cells = _own_language_first(drawn.cells)
            drawn.title = row_name(row).say(get_language()) or _("New row")
            drawn.facts = row_facts(control.field, row)
        return drawn

    key_column = next((column.key for column in control.field.columns if column.kind == "key"), "")
    for index, row in enumerate(table):
        twins = (
            i
            for i, old in enumerate(originals)
            if old == row or (key_column and old.get(key_column) == row.get(key_column))
        )
        origin = index if originals[index : index + 1] == (row,) else next(twins, "")
        control.rows.append(draw(index, origin, row))
    control.blank_row = draw("__row__", "", {})


def _own_language_first(cells: list[Control]) -> list[Control]:
    """A catalogue's row needs one name, and the reader's language is the one to ask for."""
    own = Text("name_en", "name_es").say(get_language())
    for cell in cells:
        if cell.field.key in ("name_en", "name_es") and cell.field.key != own:
            cell.field = replace(cell.field, label=message("field.optional", name=cell.field.label).as_text())
    return sorted(cells, key=lambda cell: cell.field.key != own)


def read_values(
    fields: Iterable[Field],
    data: Mapping[str, object],
    prefix: str = "",
    editable: Editable = lambda described: True,
    originals: Readable | None = None,
) -> Values:
    """The values that the form sent. A number that is not one stays text, for the engine to refuse by name."""
    values: Values = {}
    for described in fields:
        name = prefix + described.key
        if editable(described) and name in data and described.kind != "key":
            if described.kind == "table":
                values[described.key] = _read_table(
                    described, data, name, editable, rows(originals or {}, described.key)
                )
            else:
                values[described.key] = _read_cell(described, str(data[name]))
    return values


def _read_cell(described: Field, typed: str) -> Cell:
    if described.kind == "flag":
        return typed == "1"
    if described.kind != "number":
        return typed.replace("\r\n", "\n").strip()
    try:
        return int(typed.replace("−", "-").strip() or 0)
    except ValueError:
        return typed


def _read_table(
    table: Field, data: Mapping[str, object], name: str, editable: Editable, originals: tuple[Row, ...]
) -> tuple[Row, ...]:
    """A row starts from its original, so cells that the form does not show, or may not change, carry over."""
    unclaimed = {str(index): row for index, row in enumerate(originals)}
    blank: Values = {column.key: column.initial for column in table.columns}
    read = []
    for index in range(2 * ROW_LIMIT):
        row_name = f"{name}.{index}"
        if row_name in data:
            keys = {c.key: str(data.get(f"{row_name}:key") or random_id()) for c in table.columns if c.kind == "key"}
            start = unclaimed.pop(str(data[row_name]), None) or blank | keys
            row = {**start, **read_values(table.columns, data, f"{row_name}.", editable)}
            read.append({key: cell for key, cell in row.items() if not isinstance(cell, tuple)})
    return tuple(read)
