"""Rounds that commit themselves, where the GM has asked for that and there is nothing for them to decide."""

import logging

from django.db import transaction

from accounts.notifications.actions import notify
from campaigns.core.viewers import everyone_in
from campaigns.models import Campaign, Role
from campaigns.pace.access import Seat, pace_of, seats_of
from combat.access.encounters import player_of
from combat.access.waiting import running_fights, undeclared
from combat.actions.changing import reloaded
from combat.actions.committing import commit_round
from combat.actions.previewing import lock_round
from combat.fight import Fight
from combat.models import RoundResult
from combat.models.clocks import RoundClock
from engine.rounds.inputs import SOMETHING_ELSE, find_action
from engine.rounds.state import Piece
from engine.values import word
from web.refusals import Refusal

logger = logging.getLogger(__name__)


def commit_ready_rounds(campaign: Campaign) -> None:
    """Commit each round that is ready, in the GM's name and through the GM's actions. The caller holds the lock."""
    if not pace_of(campaign).self_commit:
        return
    gms = [seat for seat in seats_of(everyone_in(campaign))[campaign.id] if seat.viewer.is_gm]
    seat = min(gms, key=lambda seat: seat.viewer.role != Role.GM)
    for fight in running_fights([campaign.id]):
        try:
            with transaction.atomic():
                if result := _lock_and_commit(seat, fight):
                    notify([gm.viewer.user.id for gm in gms], "self-committed", result.id)
        except Refusal as refusal:
            logger.warning("A round was left for its GM to commit: %s", refusal)


def _lock_and_commit(seat: Seat, fight: Fight) -> RoundResult | None:
    """Lock the round if it is ready, and commit it unless it stops for a question or needs the GM."""
    encounter, current = fight.encounter, fight.round
    if not current.locked and _is_ready(seat, fight):
        RoundClock.objects.update_or_create(round=current, defaults={"self_locked": True})
        lock_round(seat.viewer, encounter)
    elif not (current.locked and hasattr(current, "clock") and current.clock.self_locked):
        return None
    fight = reloaded(encounter)
    after = fight.resolution.state if fight.resolution else None
    if after is None:
        return None
    RoundClock.objects.filter(round=current).update(self_locked=False)
    # Whether the fight ends here is the GM's to say, and so is a round that they have put their hand to.
    if after.decided or current.commits or current.amendments.exists():
        return None
    return commit_round(seat.viewer, encounter, fight.digest)


def _is_ready(seat: Seat, fight: Fight) -> bool:
    """Say whether a round can be locked without the GM.

    A player who is away counts as having declared, but at least one player must have, or an empty table would play
    itself.
    """
    viewer, current = seat.viewer, fight.round
    undone = RoundResult.objects.filter(round__encounter=fight.encounter, retracted=True)
    return (
        current.previewed_at is None
        and all(player_of(viewer, fight, piece) in seat.away for piece in undeclared(seat, fight))
        and any(player_of(viewer, fight, p) for p in fight.declarers.values() if fight.has_declared(p.id))
        and not any(_needs_ruling(fight, piece) for piece in fight.declarers.values())
        # What was declared before an undo answered a result that may no longer stand.
        and not undone.filter(round__number__gte=current.number - 1).exists()
    )


def _needs_ruling(fight: Fight, piece: Piece) -> bool:
    """Say whether the piece's orders hold free text, or an action that is no longer offered."""
    for slot, order in zip(fight.offer(piece), fight.orders_of(piece), strict=False):
        action = find_action(slot, order)
        if order.action == SOMETHING_ELSE or (order.action and action is None):
            return True
        written = (field for field in action.fields if field.kind in ("text", "long_text")) if action else ()
        if any(word(order.parameters, field.key).strip() for field in written):
            return True
    return False
