"""The rules reference, and a campaign's house rules."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from accounts.refusals import Refusal
from campaigns.access.viewers import campaign_viewer, gm_viewer
from campaigns.actions.campaigns import set_house_rules
from campaigns.display.values import lines
from campaigns.forms import described
from engine import rulebook, systems
from engine.values import changed_keys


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
    rules = viewer.campaign.rules
    house = [field for group in rules.house_rule_groups() for field in group.fields]
    standard = systems.load(viewer.campaign.system).house_rules
    changed = {key: (standard.get(key), rules.house_rules[key]) for key in changed_keys(standard, rules.house_rules)}
    context = {"viewer": viewer, "differences": lines(house, changed)}
    return render(request, "campaigns/rules.html", _reference(viewer.campaign.system) | context)


def house_rules(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)
    rules, errors = viewer.campaign.rules, {}
    groups = rules.house_rule_groups()
    fields = [field for group in groups for field in group.fields]
    sent = described.read_values(fields, request.POST, originals=rules.house_rules)
    if request.method == "POST":
        try:
            set_house_rules(viewer, sent)
            messages.success(request, _("Saved."))
            return redirect("campaign-rules", campaign_id)
        except Refusal as refusal:
            errors = refusal.reasons
    values = rules.house_rules | sent
    drawn = [
        (
            g,
            described.controls(g.fields, values, errors, originals=rules.house_rules),
            any(f.key in errors for f in g.fields),
        )
        for g in groups
    ]
    context = {"viewer": viewer, "groups": drawn, "errors": errors}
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
