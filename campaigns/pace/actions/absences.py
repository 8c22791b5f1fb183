"""Away dates. Meanwhile a player's characters go to a stand-in, or follow their standing orders."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.notifications.actions import notify, withdraw_lapsed
from campaigns.core import live
from campaigns.core.locking import lock
from campaigns.core.progress import marking_secrets_new, read_posts_with_secrets
from campaigns.core.viewers import Viewer, viewer_of
from campaigns.models import Campaign, Persona, Post, Role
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
    """Record that a member will be away, and tell them, the GMs, the stand-in and whoever counts on them as theirs."""
    viewer.require_play()
    campaign = viewer.campaign
    lock(campaign)
    players = _players(campaign)
    if not may_arrange(viewer, user_id):
        raise Http404
    if user_id not in players:
        raise Refusal(_("That person does not play in this campaign."), "user")
    if stand_in_id and stand_in_id not in _players(campaign, user__is_active=True) - {user_id}:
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
        campaign=campaign,
        user_id=user_id,
        starts_at=starts_at,
        ends_at=ends_at,
        stand_in_id=stand_in_id or None,
        time_zone=timezone.get_current_timezone_name(),
    )
    relying = meanwhile.filter(stand_in=user_id).values_list("user", flat=True)
    notify({*_gms(campaign), *relying, user_id, stand_in_id or user_id} - {viewer.user.id}, "absence", absence.id)
    settle_absences(campaign)
    live.announce(campaign)
    return absence


@transaction.atomic
def end_absence(viewer: Viewer, absence_id: str) -> None:
    """End an absence early, or call it off."""
    viewer.require_play()
    lock(viewer.campaign)
    absence = get_object_or_404(viewer.campaign.absences, id=absence_id)
    if not may_arrange(viewer, absence.user_id):
        raise Http404
    _end(absence)
    settle_absences(viewer.campaign)
    live.announce(viewer.campaign)


def settle_absences(campaign: Campaign) -> None:
    """Bring loans, reminders and the members' bells up to date, after a change to who is here or who plays what.

    The caller holds the campaign's lock.
    """
    follow_absences(campaign)
    update_reminders(campaign)
    withdraw_lapsed(user__memberships__campaign=campaign)
    set_alarm(campaign)


def follow_account(user_id: str) -> None:
    """Settle each campaign of someone who has just been suspended or reinstated."""
    for campaign in Campaign.objects.filter(memberships__user=user_id).order_by("id"):
        lock(campaign)
        settle_absences(campaign)


def follow_absences(campaign: Campaign) -> None:
    """Begin and end the absences whose time has come, and drop the stand-ins who cannot play.

    The caller holds the campaign's lock.
    """
    now, absences = timezone.now(), list(campaign.absences.all())
    if not absences:
        return
    players, active = _players(campaign), _players(campaign, user__is_active=True)
    over = [each for each in absences if each.ends_at <= now or each.user_id not in players]
    standing = [each for each in absences if each not in over]
    away = {each.user_id for each in standing if each.starts_at <= now}
    for absence in over:
        _end(absence)
        live.announce(campaign)
    for absence in standing:
        under_way = absence.starts_at <= now
        available = active - away if under_way else active
        if absence.stand_in_id and absence.stand_in_id not in available:
            _drop_stand_in(absence)
            live.announce(campaign)
        if under_way and not absence.begun:
            _hand_over(absence)
            live.announce(campaign)
        set_alarm(campaign, absence.ends_at if absence.begun else absence.starts_at)


def _players(campaign: Campaign, **which: bool) -> set[str]:
    return set(campaign.memberships.filter(**which).exclude(role=Role.SPECTATOR).values_list("user", flat=True))


def _gms(campaign: Campaign) -> set[str]:
    return set(campaign.memberships.filter(role__in=(Role.GM, Role.CO_GM)).values_list("user", flat=True))


def _hand_over(absence: Absence) -> None:
    """Begin an absence, lending the player's characters to the stand-in if there is one."""
    absence.begun = True
    absence.save(update_fields=["begun"])
    if absence.stand_in_id is None:
        return
    absence.secrets_read = read_posts_with_secrets(viewer_of(absence.user, absence.campaign))
    absence.save(update_fields=["secrets_read"])
    # Lending a hidden character would reveal it, and a borrowed one is not this player's to pass on.
    borrowed = Absence.lent.through.objects.filter(absence__campaign=absence.campaign).values("persona")
    own = absence.campaign.personas.filter(player=absence.user_id, retired=False, hidden=False)
    absence.lent.set(own.exclude(id__in=borrowed))
    with marking_secrets_new(absence.campaign, absence.stand_in_id):
        if Persona.objects.filter(id__in=absence.lent.all()).update(player=absence.stand_in_id):
            notify([absence.stand_in_id], "standing-in", absence.id)
    withdraw_lapsed(user=absence.user_id)


def _drop_stand_in(absence: Absence) -> None:
    """Put an absence on standing orders, and tell its player and the GMs."""
    former = absence.stand_in_id
    _take_back(absence)
    absence.stand_in = None
    absence.save(update_fields=["stand_in"])
    notify({absence.user_id, *_gms(absence.campaign)} - {former or ""}, "no-stand-in", absence.id)
    withdraw_lapsed(user=former)


def _end(absence: Absence) -> None:
    if _take_back(absence):
        notify([absence.user_id], "back", absence.campaign_id, absence.id)
    Absence.objects.filter(id=absence.id).delete()
    withdraw_lapsed(user__memberships__campaign=absence.campaign)


def _take_back(absence: Absence) -> bool:
    """End a loan, and say whether the absent player got anything back.

    If they no longer play here, their characters pass to the GM. One since given to a third player stays with them.
    """
    owner = absence.user_id if absence.user_id in _players(absence.campaign) else None
    still_lent = absence.lent.filter(Q(player=absence.stand_in_id) | Q(player=None))
    edited = Post.objects.filter(scene__campaign=absence.campaign, edited_at__gte=absence.starts_at)
    already_read = set(absence.secrets_read).difference(edited.values_list("id", flat=True))
    with marking_secrets_new(absence.campaign, owner, already_read):
        returned = Persona.objects.filter(id__in=still_lent).update(player=owner)
    absence.lent.clear()
    return bool(owner and returned)
