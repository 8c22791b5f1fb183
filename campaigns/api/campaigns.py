from django.conf import settings
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.pages import signed_in
from campaigns.access.viewers import Viewer, campaign_viewer, gm_viewer, viewer_of, viewers_of
from campaigns.actions import campaigns, members
from campaigns.api.base import CURSOR, Shape, fields_of, for_gm, list_of, paged, read
from campaigns.models import Role
from engine import systems


class CampaignSettings(Shape):
    name = s.CharField(max_length=120)
    description = s.CharField(max_length=10_000, required=False, allow_blank=True)
    gm_notes = s.CharField(max_length=50_000, required=False, allow_blank=True)
    language = s.ChoiceField(settings.LANGUAGES, required=False)
    open_sheets = s.BooleanField(required=False)
    open_declarations = s.BooleanField(required=False)
    show_amendments = s.BooleanField(required=False)
    ended = s.BooleanField(required=False)


class NewCampaign(CampaignSettings):
    system = s.ChoiceField(list(systems.discover()))


class Campaign(NewCampaign):
    id = s.CharField()
    role = s.CharField()
    url = s.CharField()


class NewInvite(Shape):
    role = s.ChoiceField([Role.PLAYER.value, Role.SPECTATOR.value], default=Role.PLAYER.value)


class Invite(NewInvite):
    id = s.CharField()
    token = s.CharField()
    url = s.CharField(source="get_absolute_url")


def describe(viewer: Viewer) -> dict[str, object]:
    campaign = viewer.campaign
    return {
        **fields_of(campaign, "id", "name", "system", "language", "description"),
        **fields_of(campaign, "open_sheets", "open_declarations", "show_amendments", "ended"),
        **for_gm(viewer.is_gm, campaign, "gm_notes"),
        "role": viewer.role,
        "url": campaign.get_absolute_url(),
    }


class Campaigns(APIView):
    @extend_schema(operation_id="campaigns_list", parameters=[CURSOR], responses=list_of(Campaign))
    def get(self, request: Request) -> Response:
        return paged(request, Campaign, viewers_of(signed_in(request)), describe)

    @extend_schema(request=NewCampaign, responses={201: Campaign})
    def post(self, request: Request) -> Response:
        campaign = campaigns.create_campaign(signed_in(request), **read(request, NewCampaign))
        return Response(Campaign(describe(viewer_of(signed_in(request), campaign))).data, 201)


class OneCampaign(APIView):
    @extend_schema(responses=Campaign)
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(Campaign(describe(campaign_viewer(request, campaign_id))).data)

    @extend_schema(request=CampaignSettings, responses=Campaign)
    def patch(self, request: Request, campaign_id: str) -> Response:
        viewer = gm_viewer(request, campaign_id)
        campaigns.update_campaign(viewer, **read(request, CampaignSettings, partial=True))
        return Response(Campaign(describe(viewer)).data)


class Invites(APIView):
    @extend_schema(parameters=[CURSOR], responses=list_of(Invite))
    def get(self, request: Request, campaign_id: str) -> Response:
        return paged(request, Invite, list(gm_viewer(request, campaign_id).campaign.invites.order_by("created_at")))

    @extend_schema(request=NewInvite, responses={201: Invite})
    def post(self, request: Request, campaign_id: str) -> Response:
        viewer = gm_viewer(request, campaign_id)
        return Response(Invite(members.create_invite(viewer, **read(request, NewInvite))).data, 201)


class AcceptInvite(APIView):
    @extend_schema(request=None, responses=Campaign)
    def post(self, request: Request, token: str) -> Response:
        user = signed_in(request)
        return Response(Campaign(describe(viewer_of(user, members.accept_invite(user, token)))).data)


urlpatterns = [
    path("campaigns/", Campaigns.as_view(), name="campaigns"),
    path("campaigns/<slug:campaign_id>/", OneCampaign.as_view(), name="campaign"),
    path("campaigns/<slug:campaign_id>/invites/", Invites.as_view(), name="invites"),
    path("invites/<slug:token>/accept/", AcceptInvite.as_view(), name="accept-invite"),
]
