"""Rounds' deadlines, as the campaign's pace sets and stops them."""

from django.utils import timezone

from campaigns.models import Campaign
from campaigns.models.pace import Pace
from campaigns.pace.access import pace_of
from combat.access.waiting import running_fights
from combat.models import Round
from combat.models.clocks import RoundClock


def start_clock(campaign: Campaign, current: Round) -> None:
    """Give a round its opening time and deadline. Call it whenever the round opens, also for a second time."""
    current.opened_at = timezone.now()
    current.deadline = pace_of(campaign).deadline_from(current.opened_at)
    current.save(update_fields=["opened_at", "deadline"])
    RoundClock.objects.filter(round=current).delete()


def follow_pace(campaign: Campaign, before: Pace, after: Pace) -> None:
    """Hold the open rounds' deadlines when the campaign is paused, and set them again when its pace changes."""
    now = timezone.now()
    for current in (fight.round for fight in running_fights([campaign.id]) if not fight.round.locked):
        held = current.clock.held_deadline if hasattr(current, "clock") else None
        if after.paused:
            if current.deadline and current.deadline > now:
                RoundClock.objects.update_or_create(round=current, defaults={"held_deadline": current.deadline})
                current.deadline = None
        elif current.deadline is None:
            if held and before.paused_at:
                current.deadline = before.postponed(held, before.paused_at, now)
            elif before.paused or after.hours != before.hours:
                current.deadline = after.deadline_from(now)
        if held and not after.paused:
            RoundClock.objects.filter(round=current).update(held_deadline=None)
        current.save(update_fields=["deadline"])
