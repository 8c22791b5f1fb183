"""The one way in which a sheet is written: with a line of history."""

from collections.abc import Collection

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.notifications.actions import notify
from campaigns.core import live
from campaigns.core.viewers import Viewer
from campaigns.pace.actions.reminders import update_reminders
from characters.access.sheets import reads_sheet, values_at, values_of
from characters.models import Sheet, SheetChange
from engine.contract.system import System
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

    Tracks follow any maximum that has moved, except in play and downtime, whose events say exactly what changes.
    The caller holds the campaign's lock and read the sheet under it. A version is unique, which backs that up.
    """
    before = values_of(viewer.campaign, sheet)
    if kind == SheetChange.Kind.UNDO:
        values = _under_todays_maxima(viewer, sheet, before, values)
    elif sheet.in_play and kind not in (SheetChange.Kind.PLAY, SheetChange.Kind.DOWNTIME):
        values = viewer.campaign.rules.sheets.follow_maxima(values, before)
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


def notify_player(viewer: Viewer, sheet: Sheet) -> None:
    """Tell a sheet's player of its latest change, unless they made it."""
    if (player := sheet.persona.player_id) and player != viewer.user.id:
        notify([player], "sheet", sheet.persona_id, str(sheet.version))


def follow_house_rules(viewer: Viewer, earlier: System) -> None:
    """Bring into line every track whose maximum has moved with a change of house rules."""
    with translation.override(viewer.campaign.language):
        reason = _("House rules")
    sheets = Sheet.objects.filter(persona__campaign=viewer.campaign, status=Sheet.Status.APPROVED)
    for sheet in sheets.select_related("persona"):
        before, now = earlier.sheets.filled(sheet.values), values_of(viewer.campaign, sheet)
        followed = viewer.campaign.rules.sheets.follow_maxima(now, before, earlier.sheets.vitals(before))
        if followed != now:
            write_sheet(viewer, sheet, followed, SheetChange.Kind.EDIT, reason)


def _under_todays_maxima(viewer: Viewer, sheet: Sheet, current: Values, restored: Values) -> Values:
    """Bring into line each track that an undo puts back, if its maximum has moved since it had that value."""
    rules, followed = viewer.campaign.rules.sheets, dict(restored)
    for key in (bar.key for bar in rules.vitals(restored).bars if restored.get(bar.key) != current.get(bar.key)):
        changes = sheet.changes.filter(stored_differences__has_key=key)
        if undone := next((change for change in changes if change.differences[key][0] == restored.get(key)), None):
            then = values_at(viewer.campaign, sheet, undone.version - 1)
            followed[key] = rules.follow_maxima(restored, then)[key]
    return followed


def _to_store(viewer: Viewer, sheet: Sheet, values: Values, changed: Collection[str], kind: str) -> Values:
    """Return the values to store, without those that nobody has set, which follow the house rules.

    Approval settles the plain defaults as they stand. A default that the system works out, such as a full track, goes
    on following until something changes it.
    """
    kept = {*sheet.stored_values, *changed}
    if kind == SheetChange.Kind.APPROVE:
        kept |= {field.key for field in viewer.campaign.rules.sheets.fields() if values.get(field.key) == field.initial}
    return {key: value for key, value in values.items() if key in kept}
