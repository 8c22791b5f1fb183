"""The rules reference, and a campaign's house rules."""

from dataclasses import dataclass

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from accounts.refusals import Refusal
from campaigns.access.viewers import campaign_viewer, gm_viewer
from campaigns.actions.house_rules import StaleHouseRules, edited, fingerprint, save_house_rules
from campaigns.display.house_rules import catalogues, changed_options, design_prompt
from campaigns.forms import described
from engine import rulebook, systems
from engine.fields import Group, fields_of


def _reference(key: str) -> dict[str, object]:
    system, names = systems.discover()[key], [(other, each.name) for other, each in systems.discover().items()]
    return {"system_name": system.name, "credit": system.credit, "chapters": rulebook.chapters(key), "systems": names}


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


@dataclass(frozen=True)
class Section:
    group: Group
    controls: list[described.Control]
    differs: bool
    open: bool


def house_rules(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)
    groups, standard = viewer.campaign.rules.house_rule_groups(), systems.load(viewer.campaign.system).house_rules
    now, reset = viewer.campaign.rules.house_rules, request.POST.get("reset")
    # Rows are read by their keys alone: their places may have moved since the form was drawn.
    sent = described.read_values(fields_of(groups), request.POST)
    sent |= {field.key: standard[field.key] for group in groups if group.key == reset for field in group.fields}
    drawn_from = {key: request.POST.get(f"{key}:was") or fingerprint(now[key]) for key in sent}
    changes, stale = edited(sent, drawn_from), False
    errors: dict[str, list[str]] = {}
    if request.method == "POST" and not reset:
        try:
            save_house_rules(viewer, changes, drawn_from)
            messages.success(request, _("Saved."))
            return redirect("campaign-rules", campaign_id)
        except Refusal as refusal:
            errors, stale, now = (
                refusal.reasons,
                isinstance(refusal, StaleHouseRules),
                viewer.campaign.rules.house_rules,
            )
    # The form that comes back stands on the rules as they are now, with this GM's changes on top.
    values, unsettled = now | changes, changes.keys() - (errors.keys() if stale else ())

    def section(group: Group) -> Section:
        keys = [field.key for field in group.fields]
        shown = any(key in errors or key in changes for key in keys) or group.key == reset
        drawn = described.controls(group.fields, values, errors, originals=values if group.key == reset else now)
        return Section(group, drawn, any(values[key] != standard[key] for key in keys), shown)

    context = {
        "viewer": viewer,
        "sections": [section(group) for group in groups],
        "drawn_from": {key: drawn_from[key] if key in unsettled else fingerprint(now[key]) for key in standard},
        "errors": errors,
        "stale": stale,
        "reset": reset,
        "prompt": design_prompt(viewer.campaign),
    }
    return render(request, "campaigns/house_rules.html", context, status=400 if errors else 200)


@login_not_required
def writing_help(request: HttpRequest) -> HttpResponse:
    return render(request, "campaigns/writing_help.html")


urlpatterns = [
    path("rules/", reference, name="all-rules"),
    path("rules/<system>/", reference, name="rules"),
    path("help/writing/", writing_help, name="writing-help"),
    path("campaigns/<campaign_id>/rules/", campaign_rules, name="campaign-rules"),
    path("campaigns/<campaign_id>/house-rules/", house_rules, name="house-rules"),
]
