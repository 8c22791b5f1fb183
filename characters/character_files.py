"""Reads a character's JSON file, which people edit by hand."""

import json
import unicodedata
from typing import IO, Annotated, Any

import msgspec
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from accounts.refusals import Refusal
from campaigns.archive.unpacking import newer_format
from engine.values import Value, Values
from engine.words import fold

FORMAT = "tirada-character"
VERSION = 1
MAX_BYTES = 1024 * 1024


class CharacterFile(Struct):
    format: str
    version: int
    system: str
    name: str
    sheet: Values
    description: str


def read_character(file: IO[bytes]) -> CharacterFile:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Refusal(_("A character's file can weigh 1 MB at most."), "file")
    try:
        # The standard decoder knows the encodings and byte order marks that Windows editors save with.
        stated = json.loads(content, object_pairs_hook=_without_repeats, parse_float=_whole_if_possible)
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
    if _part("version", stated.get("version"), Annotated[int, Meta(ge=1)]) > VERSION:
        raise newer_format()
    for key in stated.keys() - CharacterFile.__struct_fields__:
        raise Refusal(_("A character's file has no “%(name)s”.") % {"name": key[:60]}, "file")
    return CharacterFile(
        FORMAT,
        VERSION,
        fold(unicodedata.normalize("NFKC", _part("system", stated.get("system"), str))).strip(),
        _part("name", stated.get("name"), Annotated[str, Meta(max_length=60, pattern=r"\S")]),
        {key: _part(key, value, Value) for key, value in _part("sheet", stated.get("sheet"), dict).items()},
        _part("description", stated.get("description") or "", Annotated[str, Meta(max_length=10_000)]),
    )


def _part(name: str, value: object, kind: Any) -> Any:
    said = _("In the file, “%(name)s” is missing, or has a value that it cannot take.") % {"name": name[:60]}
    try:
        part = msgspec.convert(value, kind, strict=name != "version")
    except msgspec.ValidationError as error:
        raise Refusal(said, "file") from error
    if isinstance(part, str) and "\x00" in part:
        raise Refusal(said, "file")
    return part


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise Refusal(_("The file gives two values for “%(name)s”.") % {"name": ascii(key[:60])[1:-1]}, "file")
    return found


def _whole_if_possible(written: str) -> float:
    return int(number) if (number := float(written)).is_integer() else number
