from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.pages import go_back, page
from campaigns.access.rolls import visible_rolls
from campaigns.access.viewers import campaign_viewer, gm_viewer
from campaigns.actions.posts import reveal_roll
from campaigns.display.rolls import log_page
from campaigns.forms.filters import RollFilters


def roll_log(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = campaign_viewer(request, campaign_id)
    form = RollFilters(viewer, request.GET)
    entries, older = log_page(viewer, form.rolls(), request.GET.get("before", "")) if form.is_valid() else ([], "")
    context = {"viewer": viewer, "form": form, "entries": entries, "older": older, "partials": "log"}
    return page(request, "campaigns/roll_log.html", context, 400 if form.errors else 200)


@require_POST
def reveal(request: HttpRequest, campaign_id: str, roll_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)
    reveal_roll(viewer, get_object_or_404(visible_rolls(viewer), id=roll_id))
    return go_back(request)


urlpatterns = [
    path("campaigns/<campaign_id>/rolls/", roll_log, name="roll-log"),
    path("campaigns/<campaign_id>/rolls/<roll_id>/reveal/", reveal, name="reveal-roll"),
]
