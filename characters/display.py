"""What the sheet's templates are given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from accounts.refusals import reasons_by_field
from campaigns.access.personas import controls as controls_persona
from campaigns.access.viewers import Viewer
from campaigns.display.values import lines
from campaigns.forms.described import Control, Editable, controls
from campaigns.stored import load_values
from characters.access.calls import CallView, Part, players_choices
from characters.access.sheets import values_of
from characters.models import Sheet
from engine.fields import Group
from engine.values import Values


@dataclass(frozen=True)
class Card:
    """One group of a sheet. A number that bears the group's own name heads it, and the rest are its specialties."""

    group: Group
    head: Control | None
    controls: list[Control]

    @property
    def used(self) -> list[Control]:
        """For reading: without blank texts and tables, switches that are off, and specialties at 0."""
        return [
            control
            for control in self.controls
            if control.errors
            or any(each.value for each in (control, *control.beside))
            or not (self.head or control.field.kind in ("text", "long_text", "flag", "table"))
        ]

    @property
    def untrained(self) -> list[Control]:
        used = self.used
        return [control for control in self.controls if self.head and control not in used]


def drawn_groups(
    groups: Iterable[Group],
    values: Values,
    errors: Mapping[str, Sequence[str]],
    editable: Editable,
    originals: Values | None = None,
) -> list[Card]:
    def card(group: Group) -> Card:
        drawn = controls(group.fields, values, errors, "", editable, originals)
        ranks = all(control.field.kind == "number" and control.field.check for control in drawn)
        if drawn and ranks and drawn[0].field.label == group.label:
            return Card(group, drawn[0], drawn[1:])
        return Card(group, None, drawn)

    return [card(group) for group in groups]


def sheet_context(viewer: Viewer, sheet: Sheet) -> dict[str, object]:
    rules, values = viewer.campaign.rules.sheets, values_of(viewer.campaign, sheet)
    review = rules.review(values, values if sheet.in_play else None)
    own = controls_persona(viewer, sheet.persona)
    # An NPC need not fit a player's budget.
    errors = reasons_by_field(review.problems) if sheet.persona.player_id else {}
    proposed = load_values(sheet.proposal or {}) if own else {}
    return {
        "viewer": viewer,
        "sheet": sheet,
        "persona": sheet.persona,
        "own": own,
        "may_edit": own and viewer.can_play,
        "may_roll": own and viewer.can_play and sheet.in_play and not sheet.persona.retired,
        "review": review,
        "general_errors": errors.get("", ()),
        "vitals": rules.vitals(values) if sheet.in_play else None,
        "groups": drawn_groups(
            (g for g in rules.groups() if own or g.key != "orders"), values, errors, lambda field: False
        ),
        "proposal": lines(rules.fields(), {key: (values.get(key), value) for key, value in proposed.items()}),
    }


def answer_controls(viewer: Viewer, call: CallView) -> list[tuple[Part, list[Control]]]:
    """Each part, with the choices that are its player's to make."""
    fields = players_choices(viewer)
    return [(part, controls(fields, {}, prefix=f"{part.id}-") if part.may_roll else []) for part in call.parts]
