"""Changing a sheet. Only what someone changed is written, so a stale form cannot undo a newer change."""

from dataclasses import dataclass

from django.db import transaction
from django.http import Http404
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec.structs import replace

from campaigns.core.access.personas import controls
from campaigns.core.described.display import in_words
from campaigns.core.locking import lock
from campaigns.core.viewers import Viewer
from campaigns.models import Persona
from characters.access.sheets import may_change, proposal_of, sheet_of, values_at, values_of
from characters.actions.history import write_sheet
from characters.merging import Merge, merge
from characters.models import Sheet, SheetChange
from engine.contract.sheets import Review
from engine.fields import Field, Problem, field_problems, with_defaults
from engine.values import Row, Values, rows, word
from web.refusals import Refusal
from web.stored import dump

# The GM may break the rules' limits, but not with numbers so large that a roll could not be made.
OVERRULE_LIMIT = 100


class StaleSheet(Refusal):
    """Someone else has changed the same field since the form was drawn."""


@dataclass(frozen=True)
class ReviewedEdit:
    """What an edit comes to.

    `merged` is the sheet with `changes` made, and `clashes` are the keys among them that someone else has changed in
    the meantime.
    """

    changes: Values
    merged: Values
    review: Review
    clashes: list[str]


def review_edit(viewer: Viewer, sheet: Sheet, sent: Values, version: int | None) -> ReviewedEdit:
    """Work out what saving a form drawn from `version` would do."""
    rules, current = viewer.campaign.rules.sheets, values_of(viewer.campaign, sheet)
    base = current if version is None else values_at(viewer.campaign, sheet, version)
    edit = merge(rules.fields(), base, sent, current, counted=())
    return _reviewed(viewer, sheet, edit, by_gm=viewer.is_gm)


def review_proposal(viewer: Viewer, sheet: Sheet) -> ReviewedEdit:
    """Work out what approving the change that waits for the GM would do."""
    return _reviewed(viewer, sheet, proposal_of(viewer.campaign, sheet), by_gm=False)


def _reviewed(viewer: Viewer, sheet: Sheet, edit: Merge, *, by_gm: bool) -> ReviewedEdit:
    """Put an edit to the rules. Problems that a sheet in play had already, such as a GM's exceptions, are left out."""
    rules, current = viewer.campaign.rules.sheets, values_of(viewer.campaign, sheet)
    changes, clashes = edit.changes, edit.clashes
    merged = current | changes
    if not sheet.in_play:
        return ReviewedEdit(changes, merged, rules.review(merged), clashes)
    review = rules.review(merged, merged if by_gm else current)
    old = rules.review(current, current).problems
    new = tuple(problem for problem in review.problems if problem not in old)
    return ReviewedEdit(changes, merged, replace(review, problems=new), clashes)


def locked_sheet(viewer: Viewer, persona: Persona) -> Sheet:
    """Take the campaign's lock and read the persona's sheet, for a viewer who may change it."""
    viewer.require_play()
    if not controls(viewer, persona):
        raise Http404
    lock(viewer.campaign)
    return sheet_of(persona)


@transaction.atomic
def save_sheet(viewer: Viewer, persona: Persona, sent: Values, version: int | None = None, reason: str = "") -> Sheet:
    """Save an edit, or hold it for the GM where it needs approval.

    A draft may break the rules until it is sent to the GM, and the GM may always; both go in the history.
    """
    sheet = locked_sheet(viewer, persona)
    edit = review_edit(viewer, sheet, sent, version)
    _check_changes(viewer, sheet, edit)
    review = edit.review
    if not edit.changes:
        return sheet
    if viewer.is_gm:
        kind = SheetChange.Kind.OVERRULE if persona.player_id not in (None, viewer.user.id) else SheetChange.Kind.EDIT
        write_sheet(viewer, sheet, edit.merged, kind, reason)
    elif not sheet.in_play:
        if sheet.status == Sheet.Status.SUBMITTED:
            sheet.status = Sheet.Status.DRAFT
        write_sheet(viewer, sheet, edit.merged, SheetChange.Kind.EDIT, reason)
    else:
        Refusal.check(review.problems)
        if review.needs_approval:
            if sheet.proposal is not None:
                raise Refusal(_("An earlier change is still waiting for the GM. Withdraw it or wait for the answer."))
            sheet.proposal, sheet.proposal_version, sheet.gm_comment = dump(edit.changes), sheet.version, ""
            write_sheet(viewer, sheet, values_of(viewer.campaign, sheet), SheetChange.Kind.SUBMIT, reason)
        else:
            write_sheet(viewer, sheet, review.values, SheetChange.Kind.EDIT, reason)
    return sheet


def refuse_clashes(viewer: Viewer, sheet: Sheet, edit: ReviewedEdit) -> None:
    """Raise `StaleSheet` if the edit would overwrite someone else's change."""
    fields = {field.key: field for field in viewer.campaign.rules.sheets.fields()}
    for key in (key for key in edit.clashes if key in fields):
        now = in_words(fields[key], values_of(viewer.campaign, sheet).get(key))[:200]
        said = _("%(field)s has changed in the meantime, and is now: %(value)s.")
        raise StaleSheet(said % {"field": fields[key].label.say(get_language()), "value": now}, key)


def _check_changes(viewer: Viewer, sheet: Sheet, edit: ReviewedEdit) -> None:
    """Refuse changes that are malformed, stale, or not this viewer's to make."""
    fields = {field.key: field for field in viewer.campaign.rules.sheets.fields()}
    for key in edit.changes:
        if key not in fields:
            raise Refusal(_("A sheet has no such field."), key)
        if not may_change(viewer, sheet, fields[key]):
            raise Refusal(_("Only the GM can set this."), key)
    malformed = field_problems(fields.values(), edit.changes)
    Refusal.check(found for found in malformed if not _tolerated(viewer, found, edit.changes))
    refuse_clashes(viewer, sheet, edit)
    if not viewer.is_gm:
        for key in edit.changes:
            _check_cells(viewer, sheet, fields[key], edit.changes)


def _check_cells(viewer: Viewer, sheet: Sheet, table: Field, changes: Values) -> None:
    """Refuse a player's change to a table's cells that only the GM may set.

    Those stay as they are on the sheet, and start at their defaults in a new row.
    """
    free = {column.key for column in table.columns if column.kind != "key" and may_change(viewer, sheet, column)}
    identity = next((column.key for column in table.columns if column.kind == "key"), "")

    def fixed_parts(values: Values) -> list[Row]:
        filled = rows(with_defaults([table], values), table.key)
        return [{key: cell for key, cell in row.items() if key not in free} for row in filled]

    unclaimed = fixed_parts(values_of(viewer.campaign, sheet))
    blank = fixed_parts({table.key: ({},)})[0]
    taken = {word(row, identity) for row in unclaimed} - {""}
    for row in fixed_parts(changes):
        if row in unclaimed:
            unclaimed.remove(row)
        elif word(row, identity) in taken or row | {identity: ""} != blank | {identity: ""}:
            raise Refusal(_("Only the GM can set this."), table.key)
        taken |= {word(row, identity)} - {""}


def _tolerated(viewer: Viewer, problem: Problem, changes: Values) -> bool:
    """Whether to save a value in spite of this problem with it."""
    value = changes[problem.field]
    if problem.message.key == "field.not-a-choice":
        # A row that a house rule has struck off must not stop the rest of its table being edited.
        return isinstance(value, tuple)
    return (
        viewer.is_gm and problem.message.key == "field.too-high" and isinstance(value, int) and value <= OVERRULE_LIMIT
    )
