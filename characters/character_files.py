"""Reads a character's JSON file, which people edit by hand."""

import json
import re
import unicodedata
from collections.abc import Mapping
from typing import IO, Annotated, Any, Literal

import msgspec
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from campaigns.archive.unpacking import newer_format
from engine.fields import Field
from engine.values import Cell, Row, Value, Values
from engine.words import fold
from web.refusals import Refusal

FORMAT = "tirada-character"
VERSION = 1
MAX_BYTES = 1024 * 1024


class CharacterFile(Struct, omit_defaults=True):
    format: str
    version: int
    system: str
    name: str
    sheet: Values
    description: str
    pronouns: str = ""


def read_character(file: IO[bytes]) -> CharacterFile:
    """Parse an uploaded character, or refuse it with what is wrong. The sheet's values are checked later."""
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Refusal(_("A character's file can weigh 1 MB at most."), "file")
    try:
        # The standard decoder knows the encodings and byte order marks that Windows editors save with.
        stated = json.loads(content, object_pairs_hook=_without_repeats, parse_float=_whole_if_possible)
        # An escape can spell half of a surrogate pair, which only encoding finds.
        json.dumps(stated, ensure_ascii=False).encode()
    except UnicodeError as error:
        raise Refusal(_("That file is not Unicode text. Save it as UTF-8."), "file") from error
    except json.JSONDecodeError as error:
        said = _("That is not a character's file, or it is damaged at line %(line)d, column %(column)d.")
        raise Refusal(said % {"line": error.lineno, "column": error.colno}, "file") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(_("That is not a character exported from Tirada."), "file") from error
    if not isinstance(stated, dict) or stated.get("format") != FORMAT:
        raise Refusal(_("That is not a character exported from Tirada."), "file")
    if _converted("version", stated.get("version"), Annotated[int, Meta(ge=1)]) > VERSION:
        raise newer_format()
    if unknown := stated.keys() - CharacterFile.__struct_fields__:
        raise Refusal(_("A character's file has no “%(name)s”.") % {"name": unknown.pop()[:60]}, "file")
    return CharacterFile(
        format=FORMAT,
        version=VERSION,
        system=_normalised(_converted("system", stated.get("system"), str)),
        name=_converted("name", stated.get("name"), Annotated[str, Meta(max_length=60, pattern=r"\S")]),
        sheet={
            key: _converted(key, value, Value) for key, value in _converted("sheet", stated.get("sheet"), dict).items()
        },
        description=_converted("description", stated.get("description") or "", Annotated[str, Meta(max_length=10_000)]),
        pronouns=_converted("pronouns", stated.get("pronouns") or "", Literal["", "he", "she", "they"]),
    )


def fitted(fields: Mapping[str, Field], written: Values) -> tuple[Values, list[str]]:
    """Return the values as the sheet spells them, and the names of whatever it has no place for.

    That might be a house-ruled weapon from another campaign.
    """
    unknown = [key for key in written if key not in fields]

    def fit(field: Field, cell: Cell) -> Cell | None:
        if (meant := _intended_value(field, cell)) is None:
            unknown.append(unicodedata.normalize("NFC", str(cell))[:60])
        return meant

    def fit_row(table: Field, row: Row) -> Row | None:
        cells = {column.key: fit(column, row[column.key]) for column in table.columns if column.key in row}
        known = {key: cell for key, cell in cells.items() if cell is not None}
        # A row is nothing without the thing that it names.
        first = next(column.key for column in table.columns if column.kind != "key")
        return None if first in cells and first not in known else known

    values: Values = {}
    for key in (key for key in written if key in fields):
        if isinstance(value := written[key], tuple):
            is_table = fields[key].kind == "table"
            values[key] = tuple(filter(None, (fit_row(fields[key], row) for row in value))) if is_table else value
        elif (cell := fit(fields[key], value)) is not None:
            values[key] = cell
    return values, list(dict.fromkeys(unknown))


def _intended_value(field: Field, cell: Cell) -> Cell | None:
    """Return the value that a cell stands for, or None for a choice that is not on the list.

    A number in quotes is that number, and a choice may go by its name.
    """
    if not isinstance(cell, str):
        return cell
    if field.kind == "number":
        return int(cell) if re.fullmatch(r"\s*-?[0-9]{1,9}\s*", cell) else cell
    if field.kind != "choice" or any(choice.value == cell for choice in field.choices):
        return cell
    meant = [c.value for c in field.choices if _normalised(cell) in map(_normalised, (c.value, c.label.en, c.label.es))]
    return meant[0] if len(meant) == 1 else None


def _normalised(written: str) -> str:
    return fold(unicodedata.normalize("NFKC", written)).strip().rstrip(".")


def _converted(name: str, value: object, kind: Any) -> Any:
    """Convert one part of the file to the type `kind`, or refuse it by name."""
    said = _("In the file, “%(name)s” is missing, or has a value that it cannot take.") % {"name": name[:60]}
    try:
        part = msgspec.convert(value, kind, strict=name != "version")
    except msgspec.ValidationError as error:
        raise Refusal(said, "file") from error
    if isinstance(part, str) and "\x00" in part:
        raise Refusal(said, "file")
    return part


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build a JSON object, and refuse a key that is given two different values."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise Refusal(_("The file gives two values for “%(name)s”.") % {"name": ascii(key[:60])[1:-1]}, "file")
    return found


def _whole_if_possible(written: str) -> float:
    number = float(written)
    return int(number) if number.is_integer() else number
