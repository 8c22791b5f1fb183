"""The GM's page for a campaign's cover and colour."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _

from campaigns.appearance.actions import set_accent, set_cover
from campaigns.appearance.forms import AppearanceForm
from campaigns.core.viewers import gm_viewer
from campaigns.models.campaigns import Accent, Campaign
from web.pages import form_page, posted


def appearance(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)

    def save(data: dict[str, Any]) -> Campaign:
        # The cover first, since it alone can be refused.
        if data["picture"] or data.get("remove_picture"):
            set_cover(viewer, data["picture"])
        set_accent(viewer, Accent(data["accent"]))
        return viewer.campaign

    return form_page(
        request,
        AppearanceForm(viewer.campaign, posted(request), request.FILES or None),
        save,
        template="appearance/appearance.html",
        viewer=viewer,
        title=_("Cover and colour"),
        back=reverse("campaign-settings", args=[campaign_id]),
    )


urlpatterns = [path("campaigns/<campaign_id>/appearance/", appearance, name="appearance")]
