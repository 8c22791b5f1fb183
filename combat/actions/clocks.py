"""Rounds' deadlines, as the campaign's pace sets and stops them."""

from django.utils import timezone

from campaigns.models import Campaign
from campaigns.models.pace import Pace
from campaigns.pace.access import pace_of
from combat.access.waiting import running_fights
from combat.models import Round
from combat.models.clocks import RoundClock


def start_clock(campaign: Campaign, this: Round) -> None:
    """Whenever a round opens for declarations, also for a second time."""
    this.opened_at = timezone.now()
    this.deadline = pace_of(campaign).deadline_from(this.opened_at)
    this.save(update_fields=["opened_at", "deadline"])
    RoundClock.objects.filter(round=this).delete()


def follow_pace(campaign: Campaign, before: Pace, after: Pace) -> None:
    now = timezone.now()
    for this in (fight.round for fight in running_fights([campaign.id]) if not fight.round.locked):
        held = this.clock.held_deadline if hasattr(this, "clock") else None
        if after.paused:
            if this.deadline and this.deadline > now:
                RoundClock.objects.update_or_create(round=this, defaults={"held_deadline": this.deadline})
                this.deadline = None
        elif this.deadline is None:
            if held and before.paused_at:
                this.deadline = before.postponed(held, before.paused_at, now)
            elif before.paused or after.hours != before.hours:
                this.deadline = after.deadline_from(now)
        if held and not after.paused:
            RoundClock.objects.filter(round=this).update(held_deadline=None)
        this.save(update_fields=["deadline"])
