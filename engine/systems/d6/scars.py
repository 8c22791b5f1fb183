"""The lasting marks that wounds leave. The GM names each one, and may give it a modifier."""

from msgspec.structs import replace

from engine.dice import Modifier
from engine.fields import Choice, Field
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.systems.d6.abilities import ABILITIES, skill_name
from engine.values import Row, Values, number, rows, word
from engine.words import Text, text

MOST_SCARS = 50


def scar_fields() -> tuple[Field, ...]:
    """Describe the mark that a wound leaves if it heals. Without a name, it leaves none."""
    name, *effect = _columns()
    return (replace(name, label=text("d6.scar-if-healed"), help=text("d6.scar-help")), *effect)


def scars_field() -> Field:
    """Describe the sheet's table of lasting marks."""
    return Field(
        "scars", text("d6.scars"), "table", columns=_columns(), maximum=MOST_SCARS, editor="gm", rule="d6.wound"
    )


def leave_scar(table: Table, patient: Piece, care: Values) -> None:
    """Write on the sheet the mark that the GM has named for a healed wound, if there is one."""
    name, earlier = word(care, "scar").strip(), rows(table.piece(patient.id).sheet, "scars")
    if name and len(earlier) < MOST_SCARS:
        scar: Row = {
            "scar": name,
            "scar_modifier": number(care, "scar_modifier"),
            "scar_ability": word(care, "scar_ability"),
        }
        table.set_sheet(patient, "scars", (*earlier, scar), label=None)
        table.tell("d6.wound", "d6.is-scarred", piece=patient, scar=name)


def scar_modifiers(sheet: Values, ability: str) -> tuple[Modifier, ...]:
    """Return what lasting marks add to tests of an ability; with "", only what they add to every test."""
    return tuple(
        Modifier(Text.plain(word(scar, "scar")), number(scar, "scar_modifier"))
        for scar in rows(sheet, "scars")
        if number(scar, "scar_modifier") and word(scar, "scar_ability") in ("", ability)
    )


def _columns() -> tuple[Field, ...]:
    abilities = (Choice("", text("d6.every-test")), *(Choice(ability, skill_name(ability)) for ability in ABILITIES))
    return (
        Field("scar", text("d6.scar"), "text", rule="d6.wound"),
        Field("scar_modifier", text("d6.scar-modifier"), default=0, minimum=-10, maximum=10, rule="d6.wound"),
        Field("scar_ability", text("d6.scar-ability"), "choice", choices=abilities, rule="d6.wound"),
    )
