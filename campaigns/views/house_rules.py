"""The editor of a campaign's house rules, which in a freeform campaign is the sheet's designer."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.refusals import Refusal
from campaigns.access.viewers import gm_viewer
from campaigns.actions.house_rules import StaleHouseRules, edited, fingerprint, save_house_rules
from campaigns.display.house_rules import design_prompt, standard_and_own
from campaigns.forms import described
from engine.fields import Group, fields_of


@dataclass(frozen=True)
class Section:
    group: Group
    controls: list[described.Control]
    differs: bool
    open: bool

    @property
    def refused(self) -> bool:
        return any(control.errors for control in self.controls)

    @property
    def contents(self) -> list[str]:
        """What it holds, for its closed heading."""
        rows = [row.title for control in self.controls for row in control.rows]
        return rows or [each.field.label.say(get_language()) for each in self.controls if each.field.kind != "table"]


def house_rules(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)
    groups, reset = viewer.campaign.rules.house_rule_groups(), request.POST.get("reset")
    standard, now = standard_and_own(viewer.campaign)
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
            errors, stale = refusal.reasons, isinstance(refusal, StaleHouseRules)
            now = standard_and_own(viewer.campaign)[1]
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
        "named_tables": {c.listed_in for field in fields_of(groups) for c in field.columns if c.listed_in},
        "errors": errors,
        "stale": stale,
        "reset": reset,
        "prompt": design_prompt(viewer.campaign),
    }
    return render(request, "campaigns/house_rules.html", context, status=400 if errors else 200)


urlpatterns = [path("campaigns/<campaign_id>/house-rules/", house_rules, name="house-rules")]
