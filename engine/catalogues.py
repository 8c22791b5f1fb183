"""Catalogues are tables of house rules: the standard rows come from a data file, and a GM can edit them."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from engine.fields import Field
from engine.values import Row
from engine.words import Text, text


def catalogue(key: str, label: Text, path: Path, *columns: Field, rule: str = "") -> Field:
    """Make a table field with a key, a name in each language and `columns`. Its default rows are `key` in the file."""
    naming = (
        Field("key", text("field.name"), "key"),
        Field("name_en", text("field.name-en"), "text"),
        Field("name_es", text("field.name-es"), "text"),
    )
    return Field(key, label, "table", default=_read(path)[key], columns=(*naming, *columns), rule=rule)


@cache
def _read(path: Path) -> dict[str, tuple[Row, ...]]:
    return msgspec.convert(tomllib.loads(path.read_text("utf-8")), dict[str, tuple[Row, ...]])
