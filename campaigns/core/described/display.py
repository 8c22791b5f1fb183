"""A system's values, and changes to them, in words."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from engine.fields import Field
from engine.values import Row, Value, row_name


def in_words(described: Field | None, value: Value | None) -> str:
    """Put a field's value into words, in the active language."""
    language = get_language()
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, tuple):
        return "; ".join(row_in_words(described, row) for row in value) or "—"
    if described and described.kind == "choice":
        labels = (choice.label.say(language) for choice in described.choices if choice.value == value)
        return next(labels, _("(no longer on the list)") if value else "—")
    return "—" if value in (None, "") else str(value)


def row_in_words(table: Field | None, row: Row) -> str:
    """Put a table's row into words: its name, and whatever else in it differs from the default."""
    if "name_en" in row:
        return " · ".join(filter(None, (row_name(row).say(get_language()), row_facts(table, row))))
    columns = _shown_columns(table)
    name = [in_words(column, row.get(column.key, column.initial)) for column in columns[:1]]
    return " · ".join([*name, *_unusual(columns[1:], row)])


@dataclass(frozen=True)
class RowLine:
    """A table's row set like a field of the sheet: its name, its level or quantity, and the rest in small."""

    name: str
    figure: str
    facts: str
    check: str


def row_line(table: Field, row: Row) -> RowLine:
    first, *others = _shown_columns(table)
    value = row.get(first.key, first.initial)
    counted = next((column for column in others if column.kind == "number" and column.editor != "gm"), None)
    count = row.get(counted.key, counted.initial) if counted else ""
    return RowLine(
        name=in_words(first, value),
        # Nobody writes “1” beside a single thing.
        figure="" if counted and count == counted.initial == 1 else str(count),
        facts=" · ".join(_unusual((column for column in others if column is not counted), row)),
        check=next((choice.check for choice in first.choices if choice.value == value), ""),
    )


def row_facts(table: Field | None, row: Row) -> str:
    """Put into words all that a catalogue says of a row, less its name."""
    return " · ".join(_facts(_shown_columns(table), row))


def _shown_columns(table: Field | None) -> list[Field]:
    return [
        column
        for column in (table.columns if table else ())
        if column.kind != "key" and column.key not in ("name_en", "name_es")
    ]


def _unusual(columns: Iterable[Field], row: Row) -> Iterator[str]:
    return _facts((column for column in columns if row.get(column.key, column.initial) != column.initial), row)


def _facts(columns: Iterable[Field], row: Row) -> Iterator[str]:
    for column in columns:
        value, label = row.get(column.key, column.initial), column.label.say(get_language())
        if value is True:
            yield label
        elif value or (column.kind == "number" and column.initial):
            yield f"{label}: {in_words(column, value)}"


@dataclass(frozen=True)
class ChangeLine:
    """One field's change, in words."""

    label: str
    before: str
    after: str


def change_line(label: str, field: Field | None, before: Value | None, after: Value | None) -> ChangeLine:
    """Put one field's change into words. For a table, only the rows that differ are named."""
    if isinstance(before, tuple) and isinstance(after, tuple):
        old = "; ".join(row_in_words(field, row) for row in before if row not in after)
        new = "; ".join(row_in_words(field, row) for row in after if row not in before)
        if not (old or new):
            old, new = in_words(field, before), in_words(field, after)
        return ChangeLine(label, old or "—", new or "—")
    return ChangeLine(label, in_words(field, before), in_words(field, after))


def change_lines(
    fields: Iterable[Field], differences: Mapping[str, tuple[Value | None, Value | None]]
) -> list[ChangeLine]:
    """Put each difference into words, in the fields' order. A switch beside a field takes its label as a prefix."""
    said = []
    previous_label = ""
    for field in fields:
        label = field.label.say(get_language())
        if field.beside and field.kind == "flag":
            label = f"{previous_label}: {label}"
        else:
            previous_label = label
        if field.key in differences:
            said.append(change_line(label, field, *differences[field.key]))
    return said
