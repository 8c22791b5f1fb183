from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _

from accounts.pages import form_page, page, posted, signed_in
from campaigns.access.posts import latest_posts
from campaigns.access.scenes import scenes_with_unread
from campaigns.access.viewers import campaign_viewer, gm_viewer
from campaigns.actions.campaigns import create_campaign, delete_campaign, update_campaign
from campaigns.display.posts import speaker_name
from campaigns.forms.settings import CampaignForm, DeleteCampaignForm, NewCampaignForm
from campaigns.models import Campaign, Role


def new_campaign(request: HttpRequest) -> HttpResponse:
    form, user = NewCampaignForm(posted(request)), signed_in(request)
    return form_page(
        request, form, lambda data: create_campaign(user, **data), title=_("New campaign"), button=_("Create campaign")
    )


def campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = campaign_viewer(request, campaign_id)
    scenes = sorted(scenes_with_unread([viewer]), key=lambda row: (not row[0].pinned, row[0].closed, row[0].order))
    latest = {post.scene_id: (speaker_name(viewer, post).name, post.created_at) for post in latest_posts(viewer)}
    rows = [(scene, unread, *latest.get(scene.id, ("", None))) for scene, unread in scenes]
    alone = viewer.is_gm and viewer.campaign.memberships.count() == 1
    context = {"viewer": viewer, "scenes": rows, "alone": alone, "partials": "scenes"}
    return page(request, "campaigns/campaign.html", context)


def settings(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)

    def save(data: Any) -> Campaign:
        messages.success(request, _("Saved."))
        return update_campaign(viewer, **data)

    form = CampaignForm(posted(request), instance=Campaign.objects.get(id=campaign_id))
    return form_page(request, form, save, template="campaigns/settings.html", viewer=viewer, title=_("Settings"))


def delete(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)
    if viewer.role != Role.GM:
        raise Http404

    def act(data: Any) -> str:
        delete_campaign(viewer, data["name"])
        messages.success(request, _("The campaign has been deleted."))
        return "home"

    form = DeleteCampaignForm(posted(request))
    words = {"title": _("Delete this campaign?"), "button": _("Delete it for good")}
    back = reverse("campaign-settings", args=[campaign_id])
    return form_page(
        request, form, act, template="campaigns/delete.html", viewer=viewer, danger=True, back=back, **words
    )


urlpatterns = [
    path("new-campaign/", new_campaign, name="new-campaign"),
    path("campaigns/<campaign_id>/", campaign, name="campaign"),
    path("campaigns/<campaign_id>/settings/", settings, name="campaign-settings"),
    path("campaigns/<campaign_id>/delete/", delete, name="delete-campaign"),
]
