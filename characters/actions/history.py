"""The one way in which a sheet is written: with a line of history."""

from collections.abc import Collection

from django.db import transaction

from campaigns.core import live
from campaigns.core.viewers import Viewer
from campaigns.pace.actions.reminders import update_reminders
from characters.access.sheets import reads_sheet, values_of
from characters.models import Sheet, SheetChange
from engine.values import Values, changed_keys
from web.stored import dump

_CHANGES_WHO_IS_AWAITED = (
    SheetChange.Kind.SUBMIT,
    SheetChange.Kind.APPROVE,
    SheetChange.Kind.RETURN,
    SheetChange.Kind.UNDO,
)


@transaction.atomic
def write_sheet(
    viewer: Viewer, sheet: Sheet, values: Values, kind: str, reason: str = "", *, announce: bool = True
) -> None:
    """Save a sheet's values as its next version, with a line of history.

    The caller holds the campaign's lock and read the sheet under it. A version is unique, which backs that up.
    """
    before = values_of(viewer.campaign, sheet)
    differences = {key: (before.get(key), values.get(key)) for key in changed_keys(before, values)}
    sheet.stored_values = dump(_to_store(viewer, sheet, values, differences.keys(), kind))
    sheet.version += 1
    sheet.save()
    SheetChange.objects.create(
        sheet=sheet,
        version=sheet.version,
        by=viewer.user,
        kind=kind,
        reason=reason,
        stored_differences=dump(differences),
    )
    taken_back = kind == SheetChange.Kind.EDIT and not sheet.in_play
    if sheet.persona.player_id and (taken_back or kind in _CHANGES_WHO_IS_AWAITED):
        update_reminders(viewer.campaign, "sheets")
    if announce:
        live.announce(viewer.campaign, lambda other: reads_sheet(other, sheet.persona))


def _to_store(viewer: Viewer, sheet: Sheet, values: Values, changed: Collection[str], kind: str) -> Values:
    """Return the values to store, without those that nobody has set, which follow the house rules.

    Approval settles the plain defaults as they stand. A default that the system works out, such as a full track, goes
    on following until something changes it.
    """
    kept = {*sheet.stored_values, *changed}
    if kind == SheetChange.Kind.APPROVE:
        kept |= {field.key for field in viewer.campaign.rules.sheets.fields() if values.get(field.key) == field.initial}
    return {key: value for key, value in values.items() if key in kept}
