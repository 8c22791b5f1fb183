"""Lets someone with a campaign's invitation sign up at an invite-only site."""

from django.http import HttpRequest

from accounts.extensions import sign_up_grounds
from campaigns.members.actions.members import INVITED_BY
from campaigns.models import Invite


def holds_invite(request: HttpRequest) -> bool:
    return Invite.objects.filter(token=request.session.get(INVITED_BY, "")).exists()


sign_up_grounds.append(holds_invite)
