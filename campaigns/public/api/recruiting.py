"""A campaign's public side: being read, and finding players."""

from typing import NotRequired, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.users.access import signed_in
from campaigns.core.viewers import gm_viewer
from campaigns.models import Campaign
from campaigns.models import recruiting as models
from campaigns.public.access import open_listings, own_applications, public_campaigns, waiting_applications
from campaigns.public.actions import recruiting
from web.api.base import Sent, Shape
from web.api.routes import Routes

api = Routes()


class Openness(Shape):
    public = s.BooleanField()


class Pitch(Shape):
    pitch = s.CharField(max_length=5_000, allow_blank=True)
    seats = s.IntegerField(min_value=0, max_value=50, help_text="0 takes the listing down.")


class PitchBody(TypedDict):
    pitch: str
    seats: int


class Listing(Pitch):
    campaign = s.CharField(source="campaign_id")
    name = s.CharField(source="campaign.name")
    system = s.CharField(source="campaign.system")
    language = s.CharField(source="campaign.language")


class PublicCampaign(Shape):
    name = s.CharField()
    description = s.CharField(allow_blank=True)
    system = s.CharField()
    language = s.CharField()
    ended = s.BooleanField()
    url = s.CharField(source="get_absolute_url")


class NewApplication(Shape):
    message = s.CharField(max_length=5_000)


class Application(NewApplication):
    id = s.CharField()
    campaign = s.CharField(source="listing_id")
    username = s.CharField(source="user.username")
    status = s.CharField()
    reply = s.CharField(allow_blank=True)


class Verdict(Shape):
    accept = s.BooleanField()
    reply = s.CharField(max_length=2_000, required=False)


class VerdictBody(TypedDict):
    accept: bool
    reply: NotRequired[str]


@api("PUT campaigns/<campaign_id>/public/", takes=Openness)
def set_public(request: Request, campaign_id: str, sent: Sent) -> None:
    recruiting.set_public(gm_viewer(request, campaign_id), sent["public"])


@api("PUT campaigns/<campaign_id>/listing/", takes=Pitch, gives=Listing)
def set_listing(request: Request, campaign_id: str, sent: PitchBody) -> models.Listing:
    return recruiting.set_listing(gm_viewer(request, campaign_id), **sent)


@api("GET campaigns/<campaign_id>/listing/", gives=Listing)
def listing(request: Request, campaign_id: str) -> models.Listing:
    """Its call for players, while it has free seats."""
    return get_object_or_404(open_listings(), campaign=campaign_id)


@api("GET listings/", lists=Listing)
def listings(request: Request) -> list[models.Listing]:
    """The campaigns that are looking for players."""
    return list(open_listings())


@api("GET public-campaigns/", lists=PublicCampaign)
def open_to_read(request: Request) -> list[Campaign]:
    """Those that anyone can read, in the pages."""
    return list(public_campaigns())


@api("GET campaigns/<campaign_id>/applications/", lists=Application)
def applications(request: Request, campaign_id: str) -> list[models.Application]:
    """Those that wait for the GM."""
    return list(waiting_applications([gm_viewer(request, campaign_id)]))


@api("POST campaigns/<campaign_id>/applications/", takes=NewApplication, gives=Application, status=201)
def apply(request: Request, campaign_id: str, sent: Sent) -> models.Application:
    listing = get_object_or_404(open_listings(), campaign=campaign_id)
    return recruiting.apply(signed_in(request), listing.campaign, sent["message"])


@api("POST campaigns/<campaign_id>/applications/<application_id>/", takes=Verdict, gives=Application)
def answer_application(
    request: Request, campaign_id: str, application_id: str, sent: VerdictBody
) -> models.Application:
    return recruiting.answer(gm_viewer(request, campaign_id), application_id, **sent)


@api("GET applications/", lists=Application)
def my_applications(request: Request) -> list[models.Application]:
    return list(own_applications(signed_in(request)))


@api("DELETE applications/<application_id>/")
def withdraw_application(request: Request, application_id: str) -> None:
    recruiting.withdraw(signed_in(request), application_id)


urlpatterns = api.patterns()
