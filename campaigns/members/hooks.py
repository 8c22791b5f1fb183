"""Lets someone with a campaign's invitation sign up, even at an invite-only site, and so join it."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.extensions import on_sign_up, sign_up_grounds
from accounts.models import User
from campaigns.members.actions.members import INVITED_BY, accept_invite
from campaigns.models import Invite


def holds_invite(request: HttpRequest) -> bool:
    return Invite.objects.filter(token=request.session.get(INVITED_BY, "")).exists()


def join_by_invite(request: HttpRequest, user: User) -> None:
    if holds_invite(request):
        campaign = accept_invite(user, request.session[INVITED_BY])
        messages.success(request, _("You have joined %(campaign)s.") % {"campaign": campaign.name})


sign_up_grounds.append(holds_invite)
on_sign_up.append(join_by_invite)
