"""Deleting the caller's account, which hands on the campaigns that they run."""

from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.users.access import signed_in
from accounts.users.api import Confirmed, require_password
from campaigns.members.actions import leaving
from web.api.base import Sent
from web.api.routes import Routes

api = Routes()


class Departure(Confirmed):
    heirs = s.DictField(
        child=s.CharField(), default=dict, help_text="By campaign id, the id of the member who takes it over."
    )


@api("POST account/delete/", takes=Departure)
def delete_account(request: Request, sent: Sent) -> None:
    """It cannot be undone. Posts and rolls stay, without the name."""
    require_password(request, sent)
    leaving.delete_account(signed_in(request), sent["heirs"])


urlpatterns = api.patterns()
