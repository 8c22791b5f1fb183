"""Houses and battles on their way out of a site, and into another."""

from collections.abc import Iterator
from typing import Any

from django.http import Http404
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.archive.sections import DamagedRow, ImportedIds, Row
from campaigns.archive.unpacking import newer_format
from campaigns.core.viewers import Viewer
from combat.archive import NONSENSE, check_board
from combat.fight import Fight
from engine.systems.d6 import war
from warfare.access.battles import armies_of, visible_battles
from warfare.access.houses import keeps, known_holder
from warfare.aftermath import PendingAftermath, Terms
from warfare.display.aftermath import ShareView, headlines, headlines_for, shares_for, tells_of_amending
from warfare.display.houses import sheet_context
from warfare.models import Battle, House
from warfare.models.battles import Side
from warfare.muster import Muster
from web.api.base import fields_of


def houses_as_read(viewer: Viewer) -> Iterator[Row]:
    """Yield each house for a reader's export. Only one that the viewer keeps has its sheet and ledger."""
    for house in House.objects.filter(campaign=viewer.campaign):
        holder = known_holder(viewer, house)
        row = fields_of(house, "id", "name", "description", "emblem") | {"holder": holder.id if holder else None}
        if keeps(viewer, house):
            row["sheet"] = house.sheet
            row["ledger"] = [
                fields_of(entry, "changes", "glory", "created_at") | {"text": entry.text.say(get_language())}
                for entry in house.ledger.all()
            ]
        yield row


def aftermaths_as_read(viewer: Viewer) -> Iterator[Row]:
    """Yield each aftermath for a reader's export, with only what the viewer may see."""
    for battle in visible_battles(viewer).filter(encounter__running=False).order_by("created_at"):
        if battle.encounter:
            pending = PendingAftermath(battle, Fight(battle.encounter))
            yield {
                "fight": battle.encounter_id,
                "post": battle.settlement_post_id,
                "applied": battle.settled,
                "amended": tells_of_amending(viewer, pending),
                "headlines": headlines_for(viewer, pending),
                "shares": [_share_as_read(share) for share in shares_for(viewer, pending)],
            }


def _share_as_read(share: ShareView) -> Row:
    return fields_of(share, "won", "glory", "rolls", "forts_lost") | {
        "house": share.house.id,
        "changes": [words for words, _gain in share.changes],
        "units": [fields_of(fate, "name", "condition", "outcome", "lost", "roll") for fate in share.fates],
    }


def house_arrives(house: House, columns: Any, arrivals: ImportedIds) -> None:
    """Check an imported house."""
    if columns.sheet.format > war.House().format:
        raise newer_format()


def battle_arrives(battle: Battle, columns: Any, arrivals: ImportedIds) -> None:
    """Check an imported battle."""
    if max(part.format for part in (columns.field, columns.terms, columns.settlement) if part) > Terms().format:
        raise newer_format()
    check_board(columns.field.board)


def check_houses_and_battles(gm: Viewer) -> None:
    """Finish an import by doing what these pages will, so that a house or battle that would break them is refused."""
    subjects: list[House | Battle] = [*House.objects.filter(campaign=gm.campaign), *visible_battles(gm)]
    for subject in subjects:
        try:
            sound = _can_be_shown(gm, subject) if isinstance(subject, House) else _can_be_fought(gm, subject)
        except (*NONSENSE, Http404):
            sound = False
        if not sound:
            raise DamagedRow(_("The rules cannot make sense of “%(name)s”.") % {"name": subject.name})


def _can_be_shown(gm: Viewer, house: House) -> bool:
    return bool(sheet_context(gm, house))


def _can_be_fought(gm: Viewer, battle: Battle) -> bool:
    if battle.encounter is None:
        Muster(battle).problems  # noqa: B018 (working them out is the check)
    elif not battle.encounter.running:
        pending = PendingAftermath(battle, Fight(battle.encounter))
        headlines(pending)
        shares_for(gm, pending)
    return armies_of(battle).keys() == set(Side.values)
