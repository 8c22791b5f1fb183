"""The flat values that sheets, options and orders are made of, and typed ways to read them."""

from collections.abc import Mapping

from engine.words import Text

Cell = bool | int | str
Row = dict[str, Cell]
Value = Cell | tuple[Row, ...]
Values = dict[str, Value]
Readable = Mapping[str, Value]


def number(values: Readable, key: str, default: int = 0) -> int:
    """Read a whole number, or `default` if it is missing or is not one."""
    value = values.get(key)
    return value if isinstance(value, int) else default


def word(values: Readable, key: str, default: str = "") -> str:
    """Read a text, or `default` if it is missing, empty or not a text."""
    value = values.get(key)
    return value if isinstance(value, str) and value else default


def flag(values: Readable, key: str) -> bool:
    return bool(values.get(key))


def rows(values: Readable, key: str) -> tuple[Row, ...]:
    """Read a table's rows, or none if it is missing."""
    value = values.get(key)
    return value if isinstance(value, tuple) else ()


def row_name(row: Readable) -> Text:
    """Return a catalogue row's name. One that was named in a single language uses it for both."""
    english, spanish = word(row, "name_en"), word(row, "name_es")
    return Text(english or spanish, spanish or english)


def changed_keys(before: Readable, after: Readable) -> list[str]:
    return [key for key in {**before, **after} if before.get(key) != after.get(key)]
