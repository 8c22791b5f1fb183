"""The one way in which a sheet is written: with a line of history."""

from django.db import transaction

from campaigns import live
from campaigns.access.viewers import Viewer
from campaigns.stored import dump
from characters.access.sheets import reads_sheet, values_of
from characters.models import Sheet, SheetChange
from engine.values import Values, changed_keys


@transaction.atomic
def write_sheet(
    viewer: Viewer, sheet: Sheet, values: Values, kind: str, reason: str = "", *, announce: bool = True
) -> None:
    """The caller holds the campaign's lock and read the sheet under it. A version is unique, which backs that up."""
    before = values_of(viewer.campaign, sheet)
    differences = {key: (before.get(key), values.get(key)) for key in changed_keys(before, values)}
    sheet.stored_values, sheet.version = dump(values), sheet.version + 1
    sheet.save()
    SheetChange.objects.create(
        sheet=sheet,
        version=sheet.version,
        by=viewer.user,
        kind=kind,
        reason=reason,
        stored_differences=dump(differences),
    )
    if announce:
        live.announce(viewer.campaign, lambda other: reads_sheet(other, sheet.persona))
