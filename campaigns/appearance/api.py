"""A campaign's cover and accent colour."""

from rest_framework import serializers as s
from rest_framework.request import Request

from campaigns.appearance.actions import set_accent, set_cover
from campaigns.core.viewers import campaign_viewer, gm_viewer
from campaigns.members.api.personas import Upload
from campaigns.models.campaigns import Accent, Campaign
from web.api.base import Reply, Sent, Shape
from web.api.routes import Routes
from web.pages import url_for

api = Routes()


class NewAccent(Shape):
    accent = s.ChoiceField(Accent.values)


class Appearance(NewAccent):
    cover = s.CharField(allow_null=True, help_text="The picture's address.")


def describe(campaign: Campaign) -> Reply:
    return {"accent": campaign.accent, "cover": url_for("picture", campaign.cover_id) if campaign.cover_id else None}


@api("GET campaigns/<campaign_id>/appearance/", gives=Appearance)
def appearance(request: Request, campaign_id: str) -> Reply:
    return describe(campaign_viewer(request, campaign_id).campaign)


@api("PUT campaigns/<campaign_id>/appearance/", takes=NewAccent, gives=Appearance)
def edit_appearance(request: Request, campaign_id: str, sent: Sent) -> Reply:
    viewer = gm_viewer(request, campaign_id)
    set_accent(viewer, Accent(sent["accent"]))
    return describe(viewer.campaign)


@api("POST campaigns/<campaign_id>/cover/", takes=Upload, gives=Appearance, upload=True)
def cover(request: Request, campaign_id: str, sent: Sent) -> Reply:
    viewer = gm_viewer(request, campaign_id)
    set_cover(viewer, sent["picture"])
    return describe(viewer.campaign)


@api("DELETE campaigns/<campaign_id>/cover/")
def remove_cover(request: Request, campaign_id: str) -> None:
    set_cover(gm_viewer(request, campaign_id), None)


urlpatterns = api.patterns()
