"""One character as a JSON file, to keep or to take to another campaign."""

from dataclasses import dataclass
from typing import IO

import msgspec
from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec.structs import replace

from campaigns.archive.sections import DamagedRow
from campaigns.core.viewers import Viewer
from campaigns.members.actions.personas import PersonaDetails, create_persona
from campaigns.models import Campaign, Persona
from characters.access.sheets import may_change, sheet_of, values_of
from characters.actions.editing import OVERRULE_LIMIT, save_sheet
from characters.actions.history import write_sheet
from characters.character_files import FORMAT, VERSION, CharacterFile, fitted, read_character
from characters.models import Sheet, SheetChange
from engine import systems
from engine.fields import Field, field_problems
from engine.values import Value, Values
from web.refusals import Refusal


@dataclass(frozen=True)
class Imported:
    """A character that has been imported, and what was left out of its sheet."""

    persona: Persona
    # The labels of the values that only the GM may set, and the fields and choices that this campaign's sheets lack.
    withheld: list[str]
    unknown: list[str]


def character_file(viewer: Viewer, sheet: Sheet) -> CharacterFile:
    campaign, persona = viewer.campaign, sheet.persona
    values = values_of(campaign, sheet)
    described = {field.key: values[field.key] for field in campaign.rules.sheets.fields()}
    return CharacterFile(
        FORMAT, VERSION, campaign.system, persona.name, described, persona.description, persona.pronouns
    )


def character_json(viewer: Viewer, sheet: Sheet) -> bytes:
    return msgspec.json.format(msgspec.json.encode(character_file(viewer, sheet))) + b"\n"


@transaction.atomic
def import_character(viewer: Viewer, file: IO[bytes]) -> Imported:
    """Create a character from a file. It arrives as a draft, which the GM has to approve like any other."""
    viewer.require_play()
    character = read_character(file)
    if character.system != viewer.campaign.system:
        other = systems.discover().get(character.system)
        names = {
            "theirs": other.name.say(get_language()) if other else character.system[:40],
            "ours": viewer.campaign.system_name.say(get_language()),
        }
        raise Refusal(_("That character is for %(theirs)s, and this campaign plays %(ours)s.") % names, "file")
    details = PersonaDetails(name=character.name, description=character.description, pronouns=character.pronouns)
    if viewer.is_gm:
        details["player"] = None
    persona = create_persona(viewer, **details)
    fields = {field.key: field for field in viewer.campaign.rules.sheets.fields()}
    sent, unknown = fitted(fields, character.sheet)
    blank = sheet_of(persona)
    allowed = {key: _allowed(viewer, blank, fields[key], value) for key, value in sent.items()}
    reason = _("Imported from a file")
    try:
        sheet = save_sheet(viewer, persona, allowed, reason=reason)
    except Refusal as refusal:
        raise Refusal(str(refusal), "file") from refusal
    if not sheet.version:
        write_sheet(viewer, sheet, values_of(viewer.campaign, sheet), SheetChange.Kind.EDIT, reason)
    withheld = [fields[key].label.say(get_language()) for key in sent if allowed[key] != sent[key]]
    return Imported(persona, withheld, unknown)


def _allowed(viewer: Viewer, sheet: Sheet, field: Field, value: Value) -> Value:
    """Return the value less whatever only the GM may set, down to a table's columns."""
    if not may_change(viewer, sheet, field):
        return field.initial
    if not isinstance(value, tuple):
        return value
    blank = {column.key: column.initial for column in field.columns}
    kept = {column.key for column in field.columns if column.kind == "key" or may_change(viewer, sheet, column)}
    return tuple({key: row[key] if key in kept else blank[key] for key in blank if key in row} for row in value)  # type: ignore[misc]


def check_playable(campaign: Campaign, name: str, values: Values) -> None:
    """Refuse a sheet in an imported campaign whose values are too large to play with.

    It may break the rules, as a GM's may, but not the dice.
    """
    for field in campaign.rules.sheets.fields():
        value = values.get(field.key)
        cells = [(c, row.get(c.key)) for row in value for c in field.columns] if isinstance(value, tuple) else []
        for each, cell in (*cells, (field, value)):
            if cell is None or (isinstance(cell, int) and abs(cell) <= OVERRULE_LIMIT):
                continue
            for problem in field_problems([replace(each, columns=())], {each.key: cell}):
                if problem.message.key in ("field.too-high", "field.too-long", "field.too-many-rows"):
                    raise DamagedRow(f"{name}: {problem.message.say(get_language())}")
