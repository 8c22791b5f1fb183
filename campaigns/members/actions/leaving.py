"""Deleting an account, without taking anything out of other people's stories."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.administration.actions import active_administrators, end_sessions
from accounts.models import User
from accounts.notifications.actions import notify, withdraw_lapsed
from campaigns.core import live
from campaigns.core.locking import lock
from campaigns.core.viewers import viewer_of
from campaigns.members.actions.campaigns import tell_of_ending
from campaigns.members.actions.members import change_role, remove_member
from campaigns.models import Campaign, Membership, Role
from campaigns.models.recruiting import Application, Listing
from web.refusals import Refusal


def heirs_of(campaign: Campaign) -> list[Membership]:
    """List the members who could take the campaign over: co-GMs first, and then the longest standing."""
    others = campaign.memberships.filter(user__is_active=True).exclude(role=Role.GM).select_related("user")
    return sorted(others, key=lambda member: (member.role != Role.CO_GM, member.joined_at))


def lone_campaigns(user: User) -> list[Campaign]:
    """List the user's campaigns that have no other member, which are deleted with the account."""
    others = Membership.objects.exclude(user=user).values("campaign")
    return list(Campaign.objects.filter(memberships__user=user).exclude(id__in=others).order_by("name"))


@transaction.atomic
def delete_account(user: User, heirs: Mapping[str, str]) -> None:
    """Delete an account. Its posts and rolls stay, without its name.

    `heirs` gives, by campaign id, the membership that takes over as GM.
    """
    if active_administrators() == [user] and User.objects.exclude(id=user.id).exists():
        raise Refusal(_("You are the site's only administrator. Name another one first."))
    for campaign in Campaign.objects.filter(memberships__user=user).order_by("id"):
        lock(campaign)
        own = campaign.memberships.get(user=user)
        if own.role == Role.GM:
            _step_down(own, heirs.get(campaign.id))
            campaign.refresh_from_db()
        remove_member(viewer_of(user, campaign), own.id)
    end_sessions(user)
    live.disconnect_everywhere(user.id)
    applications = list(user.applications.values_list("id", flat=True))
    User.objects.filter(id=user.id).delete()
    withdraw_lapsed(subject__in=applications)


def _step_down(own: Membership, heir_id: str | None) -> None:
    """Hand a campaign to the chosen heir or a co-GM, or else end it.

    No player becomes the GM unless chosen, since a GM reads everyone's secrets.
    """
    campaign = own.campaign
    heirs = heirs_of(campaign)
    if heir_id and heir_id not in (heir.id for heir in heirs):
        raise Refusal(_("That person is no longer in the campaign."), campaign.id)
    if not heir_id:
        heir_id = next((heir.id for heir in heirs if heir.role == Role.CO_GM), None)
    if heir_id:
        change_role(viewer_of(own.user, campaign), heir_id, Role.GM)
        notify([heir.user_id for heir in heirs if heir.id == heir_id], "inherited", campaign.id, own.id)
        return
    if not campaign.ended:
        tell_of_ending(campaign, own.user)
    # With no GM, nobody could close these doors later.
    Campaign.objects.filter(id=campaign.id).update(ended=True, public=False)
    campaign.invites.all().delete()
    answered = list(Application.objects.filter(listing=campaign.id).values_list("id", flat=True))
    Listing.objects.filter(campaign=campaign).delete()
    withdraw_lapsed(subject__in=answered)
    Membership.objects.filter(id=own.id).update(role=Role.SPECTATOR)
