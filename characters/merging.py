"""Making someone's changes to a sheet that has itself changed since they saw it.

Three sheets meet here: the `base` that they saw, what they `wanted`, and the `current` one.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeVar

from engine.fields import Field, with_defaults
from engine.values import Cell, Row, Value, Values, number, rows

# A table with a column of this name holds stacks, which can be split.
QUANTITY = "quantity"

Table = tuple[Row, ...]
V = TypeVar("V", Cell, Value)


@dataclass(frozen=True)
class Merge:
    """The new value of each field that was changed. In the fields that clash, the wanted value has won."""

    changes: Values
    clashes: list[str]


def merge(fields: Iterable[Field], base: Values, wanted: Values, current: Values, counted: Collection[str]) -> Merge:
    """Carry what `wanted` changes in `base` over to `current`. Tables merge row by row, and rows cell by cell.

    The `counted` fields hold amounts, so they merge by difference: 10 coins more, or one knife more, whatever there is
    by now. Elsewhere, the same change on both sides is made once.
    """
    tables = {field.key: field for field in fields if field.kind == "table"}
    changes: Values = {}
    clashes = []
    for key, value in wanted.items():
        old, now = base.get(key), current.get(key)
        if value == old:
            continue
        if key in tables and isinstance(value, tuple) and now != old:
            filled = rows(with_defaults([tables[key]], {key: value}), key)
            changes[key], clash = _merge_table(tables[key], rows(base, key), filled, rows(current, key), key in counted)
        else:
            changes[key], clash = _merge_value(old, value, now, key in counted)
        if clash:
            clashes.append(key)
    return Merge(changes, clashes)


def _merge_value(old: V | None, wanted: V, now: V | None, counted: bool) -> tuple[V, bool]:
    """Return a changed value as it should be now, and whether it clashes."""
    if counted and type(old) is int and type(wanted) is int and type(now) is int:
        return now + wanted - old, False
    return wanted, now not in (old, wanted)


def _merge_table(table: Field, base: Table, wanted: Table, current: Table, counted: bool) -> tuple[Table, bool]:
    """Return the current rows with the wanted changes made, and whether any of them clashes."""
    in_wanted, in_current = _places(table, base, wanted), _places(table, base, current)
    merged = dict(enumerate(current))
    added = [row for place, row in enumerate(wanted) if place not in in_wanted.values()]
    clashes = []
    for index, old in enumerate(base):
        mine = wanted[in_wanted[index]] if index in in_wanted else None
        if mine == old:
            continue
        if index not in in_current:
            # A thing that has been given away cannot be sold as well.
            clashes.append(mine is not None or counted)
            added += [mine] if mine else []
            continue
        place = in_current[index]
        if mine is not None:
            merged[place], clash = _merge_row(old, mine, current[place], counted)
            clashes.append(clash)
        elif (gained := number(current[place], QUANTITY) - number(old, QUANTITY)) > 0:
            merged[place] = current[place] | {QUANTITY: gained}
        else:
            del merged[place]
            clashes.append(counted and gained < 0)
    if not counted:
        arrived = [row for place, row in enumerate(current) if place not in in_current.values()]
        added = [row for row in added if row not in arrived]
    return (*merged.values(), *added), any(clashes)


def _merge_row(old: Row, wanted: Row, now: Row, counted: bool) -> tuple[Row, bool]:
    cells = {
        key: _merge_value(old.get(key), cell, now.get(key), counted and key == QUANTITY)
        for key, cell in wanted.items()
        if cell != old.get(key)
    }
    return now | {key: cell for key, (cell, _) in cells.items()}, any(clash for _, clash in cells.values())


def _places(table: Field, base: Table, later: Table) -> dict[int, int]:
    """Find where each row of `base` is in `later`, leaving out those that have gone.

    Rows that are unchanged pair off first, so that of two knives it is the worn one that is seen to have changed.
    """
    places: dict[int, int] = {}
    names_then, names_later = ([_identity(table, row) for row in each] for each in (base, later))
    for unchanged_only in (True, False):
        for index, old in enumerate(base):
            for place, row in enumerate(later):
                same = row == old if unchanged_only else names_later[place] == names_then[index]
                if same and index not in places and place not in places.values():
                    places[index] = place
    return places


def _identity(table: Field, row: Row) -> Cell | None:
    """A row is known by its key or, if it has none, by its first cell, which names the thing."""
    key = next((row.get(column.key) for column in table.columns if column.kind == "key"), None)
    return key or next((row.get(column.key) for column in table.columns if column.kind != "key"), None)
