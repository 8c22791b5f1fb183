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
        """The choices, by heading. A value that the catalogue has lost stays on offer, so that saving keeps it."""
        language = get_language()
        listed: dict[str, list[tuple[str, str]]] = {}
        if all(choice.value != self.value for choice in self.field.choices):
            listed[""] = [(str(self.value), _("(no longer on the list)"))]
        for choice in self.field.choices:
            heading = choice.group.say(language) if choice.group else ""
            listed.setdefault(heading, []).append((choice.value, choice.label.say(language)))
        return list(listed.items())

    @property
    def add_label(self) -> str:
        """The words on a table's button, such as “Add skill”. Blank if only someone else can fill its first column."""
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
    """One editable row of a table."""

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
    """Make a control for each field.

    Where the form shows other values than those that `read_values` will be given, pass those as `originals`.
    """
    drawn: list[Control] = []
    for described in fields:
        if described.kind == "key":
            continue
        name, may_edit = prefix + described.key, editable(described)
        value = values.get(described.key, described.initial)
        control = Control(described, name, value, editable=may_edit, errors=(errors or {}).get(described.key, ()))
        if isinstance(value, tuple) and may_edit:
            _draw_table(control, value, rows(values if originals is None else originals, described.key), editable)
        # Only a switch shares a line: two steppers on one leave it unclear which label is whose.
        if described.beside and described.kind == "flag" and drawn and drawn[-1].editable == may_edit:
            drawn[-1].beside.append(control)
        else:
            drawn.append(control)
    return drawn


def check_controls(fields: Iterable[Field], values: Readable, prefix: str, chooser: str) -> list[Control]:
    """Make the controls for a check, each shown while the list named `chooser` holds a check that it applies to."""
    drawn = controls(fields, values, prefix=prefix)
    return [dataclasses.replace(each, shown_when=f"{chooser}^={each.field.applies_to}") for each in drawn]


def _draw_table(control: Control, table: tuple[Row, ...], originals: tuple[Row, ...], editable: Editable) -> None:
    key_column = next((column.key for column in control.field.columns if column.kind == "key"), "")

    def draw(index: str, origin: str, row: Row) -> ControlRow:
        name = f"{control.name}.{index}"
        cells = controls(control.field.columns, row, prefix=f"{name}.", editable=editable)
        drawn = ControlRow(name, origin, str(row.get(key_column, "")), cells, open=row not in originals)
        # What the GM alone sets in a row is not worth its room until they have.
        drawn.cells = [cell for cell in cells if cell.editable or cell is cells[0] or cell.value != cell.field.initial]
        if any(column.key == "name_en" for column in control.field.columns):
            drawn.cells = _own_language_first(drawn.cells)
            drawn.title = row_name(row).say(get_language()) or _("New row")
            drawn.facts = row_facts(control.field, row)
        return drawn

    for index, row in enumerate(table):
        control.rows.append(draw(str(index), _origin_of(row, index, originals, key_column), row))
    control.blank_row = draw("__row__", origin="", row={})


def _origin_of(row: Row, index: int, originals: tuple[Row, ...], key_column: str) -> str:
    """Return the index of the original that a row came from, or a blank for a new row."""
    if index < len(originals) and originals[index] == row:
        return str(index)
    for old_index, old in enumerate(originals):
        if old == row or (key_column and old.get(key_column) == row.get(key_column)):
            return str(old_index)
    return ""


def _own_language_first(cells: list[Control]) -> list[Control]:
    """Put first the name in the reader's language, and mark the other as optional: a row needs only one."""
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
    """Read the values that a form sent. A number that is not one stays text, for the engine to refuse by name."""
    values: Values = {}
    for described in fields:
        name = prefix + described.key
        if not editable(described) or name not in data or described.kind == "key":
            continue
        if described.kind == "table":
            original_rows = rows(originals or {}, described.key)
            values[described.key] = _read_table(described, data, name, editable, original_rows)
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
    """Read a table's rows. Each starts from its original, so cells that are not shown or not editable carry over."""
    unclaimed = {str(index): row for index, row in enumerate(originals)}
    blank: Values = {column.key: column.initial for column in table.columns}
    key_columns = [column.key for column in table.columns if column.kind == "key"]
    read = []
    for index in range(2 * ROW_LIMIT):
        prefix = f"{name}.{index}"
        if prefix not in data:
            continue
        keys = {key: str(data.get(f"{prefix}:key") or random_id()) for key in key_columns}
        start = unclaimed.pop(str(data[prefix]), None) or blank | keys
        row = {**start, **read_values(table.columns, data, f"{prefix}.", editable)}
        read.append({key: cell for key, cell in row.items() if not isinstance(cell, tuple)})
    return tuple(read)
