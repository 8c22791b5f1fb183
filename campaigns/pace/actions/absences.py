"""Away dates. Meanwhile a player's characters go to a stand-in, or follow their standing orders."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.notifications.actions import notify
from campaigns.core import live
from campaigns.core.locking import lock
from campaigns.core.viewers import Viewer
from campaigns.models import Campaign, Persona, Role
from campaigns.models.pace import Absence
from campaigns.pace.actions.reminders import set_alarm, update_reminders
from web.refusals import Refusal

LONGEST_ABSENCE = timedelta(days=366)


def may_arrange(viewer: Viewer, user_id: str) -> bool:
    """Whether the viewer can plan or end this user's absence. The GM can, for a player who has vanished."""
    return viewer.can_play and (viewer.is_gm or user_id == viewer.user.id)


@transaction.atomic
def plan_absence(
    viewer: Viewer, user_id: str, starts_at: datetime, ends_at: datetime, stand_in_id: str | None = None
) -> Absence:
    """Record that a member will be away, and tell them, the GMs and the stand-in."""
    viewer.require_play()
    campaign = viewer.campaign
    lock(campaign)
    players = _players(campaign)
    if not may_arrange(viewer, user_id):
        raise Http404
    if user_id not in players:
        raise Refusal(_("That person does not play in this campaign."), "user")
    if stand_in_id and stand_in_id not in players - {user_id}:
        raise Refusal(_("The stand-in has to be someone else who plays in this campaign."), "stand_in")
    if ends_at <= max(starts_at, timezone.now()):
        raise Refusal(_("The last day cannot be in the past, or before the first."), "last_day")
    if ends_at - starts_at > LONGEST_ABSENCE:
        raise Refusal(_("An absence can last a year at most."), "last_day")
    meanwhile = campaign.absences.filter(starts_at__lt=ends_at, ends_at__gt=starts_at)
    if meanwhile.filter(user=user_id).exists():
        raise Refusal(_("Those dates overlap another absence."), "first_day")
    if stand_in_id and meanwhile.filter(user=stand_in_id).exists():
        raise Refusal(_("That person is away on some of those days too."), "stand_in")
    absence = Absence.objects.create(
        campaign=campaign, user_id=user_id, starts_at=starts_at, ends_at=ends_at, stand_in_id=stand_in_id or None
    )
    gms = campaign.memberships.filter(role__in=(Role.GM, Role.CO_GM)).values_list("user", flat=True)
    notify({*gms, user_id, stand_in_id or user_id} - {viewer.user.id}, "absence", absence.id)
    _after_change(campaign)
    return absence


@transaction.atomic
def end_absence(viewer: Viewer, absence_id: str) -> None:
    """End an absence early, or call it off."""
    viewer.require_play()
    lock(viewer.campaign)
    absence = get_object_or_404(viewer.campaign.absences, id=absence_id)
    if not may_arrange(viewer, absence.user_id):
        raise Http404
    _give_back(absence)
    _after_change(viewer.campaign)


def _after_change(campaign: Campaign) -> None:
    follow_absences(campaign)
    update_reminders(campaign)
    set_alarm(campaign)
    live.announce(campaign)


def follow_absences(campaign: Campaign) -> None:
    """Begin and end the absences whose time has come. The caller holds the campaign's lock."""
    now = timezone.now()
    for absence in campaign.absences.all():
        if absence.ends_at <= now:
            _give_back(absence)
            live.announce(campaign)
            continue
        if absence.starts_at <= now and not absence.begun:
            _hand_over(absence)
            live.announce(campaign)
        set_alarm(campaign, absence.ends_at if absence.begun else absence.starts_at)


def _players(campaign: Campaign) -> set[str]:
    return set(campaign.memberships.exclude(role=Role.SPECTATOR).values_list("user", flat=True))


def _hand_over(absence: Absence) -> None:
    """Begin an absence, lending the player's characters to the stand-in if there is one."""
    absence.begun = True
    absence.save(update_fields=["begun"])
    if absence.stand_in_id is None or absence.stand_in_id not in _players(absence.campaign):
        return
    # Lending a hidden character would reveal it, and a borrowed one is not this player's to pass on.
    borrowed = Absence.lent.through.objects.filter(absence__campaign=absence.campaign).values("persona")
    own = absence.campaign.personas.filter(player=absence.user_id, retired=False, hidden=False)
    absence.lent.set(own.exclude(id__in=borrowed))
    if Persona.objects.filter(id__in=absence.lent.all()).update(player=absence.stand_in_id):
        notify([absence.stand_in_id], "standing-in", absence.id)


def _give_back(absence: Absence) -> None:
    """End an absence and return what was lent. A character since given to a third player stays with them."""
    if absence.user_id in _players(absence.campaign):
        still_lent = absence.lent.filter(Q(player=absence.stand_in_id) | Q(player=None))
        if Persona.objects.filter(id__in=still_lent).update(player=absence.user_id):
            notify([absence.user_id], "back", absence.campaign_id, absence.id)
    absence.delete()
