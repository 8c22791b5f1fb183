"""The rules reference, and a campaign's house rules as players read them."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from campaigns.access.viewers import campaign_viewer
from campaigns.display.house_rules import catalogues, changed_options, design_prompt
from engine import rulebook, systems


def _reference(key: str) -> dict[str, object]:
    system, names = systems.discover()[key], [(other, each.name) for other, each in systems.discover().items()]
    about = {"system_name": system.name, "summary": system.summary, "credit": system.credit}
    return {**about, "chapters": rulebook.chapters(key), "systems": names}


@login_not_required
def reference(request: HttpRequest, system: str = "") -> HttpResponse:
    if system and system not in systems.discover():
        raise Http404
    return render(request, "campaigns/rules.html", _reference(system or next(iter(systems.discover()))))


def campaign_rules(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = campaign_viewer(request, campaign_id)
    context = {
        "viewer": viewer,
        "options": changed_options(viewer.campaign),
        "catalogues": catalogues(viewer.campaign),
        "designed": design_prompt(viewer.campaign) is not None,
    }
    return render(request, "campaigns/rules.html", _reference(viewer.campaign.system) | context)


@login_not_required
def writing_help(request: HttpRequest) -> HttpResponse:
    return render(request, "campaigns/writing_help.html")


urlpatterns = [
    path("rules/", reference, name="all-rules"),
    path("rules/<system>/", reference, name="rules"),
    path("help/writing/", writing_help, name="writing-help"),
    path("campaigns/<campaign_id>/rules/", campaign_rules, name="campaign-rules"),
]
