from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from accounts.pages import form_page, page, posted, signed_in
from campaigns.access.scenes import scenes_with_unread
from campaigns.access.viewers import campaign_viewer, gm_viewer
from campaigns.actions.campaigns import create_campaign, update_campaign
from campaigns.forms.settings import CampaignForm, NewCampaignForm
from campaigns.models import Campaign


def new_campaign(request: HttpRequest) -> HttpResponse:
    form, user = NewCampaignForm(posted(request)), signed_in(request)
    return form_page(
        request, form, lambda data: create_campaign(user, **data), title=_("New campaign"), button=_("Create campaign")
    )


def campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = campaign_viewer(request, campaign_id)
    scenes = sorted(scenes_with_unread([viewer]), key=lambda row: (not row[0].pinned, row[0].closed, row[0].order))
    return page(request, "campaigns/campaign.html", {"viewer": viewer, "scenes": scenes, "partials": "scenes"})


def settings(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)

    def save(data: Any) -> Campaign:
        messages.success(request, _("Saved."))
        return update_campaign(viewer, **data)

    form = CampaignForm(posted(request), instance=Campaign.objects.get(id=campaign_id))
    return form_page(request, form, save, template="campaigns/settings.html", viewer=viewer, title=_("Settings"))


urlpatterns = [
    path("new-campaign/", new_campaign, name="new-campaign"),
    path("campaigns/<campaign_id>/", campaign, name="campaign"),
    path("campaigns/<campaign_id>/settings/", settings, name="campaign-settings"),
]
