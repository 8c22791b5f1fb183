"""Sheets as the campaigns app meets them: in rolls, on a persona's page and in the cast list."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.extensions import fills
from campaigns import extensions
from campaigns.access.signs import may_have, signs
from campaigns.access.viewers import Viewer
from campaigns.display.house_rules import design_prompt
from campaigns.models import Persona, Scene
from characters.access.calls import open_calls
from characters.access.sheets import reads_sheet, sheet_of, sheets_in_play, values_of
from characters.actions.history import write_sheet
from characters.display import answer_controls, blank_sheet_context, sheet_context
from characters.models import CheckCall, Sheet, SheetChange
from engine.values import Values


class SheetsForRolls:
    def values_of(self, persona: Persona) -> Values | None:
        sheet = sheet_of(persona)
        return values_of(persona.campaign, sheet) if sheet.in_play else None

    def record(self, viewer: Viewer, persona: Persona, changes: Values) -> None:
        sheet = sheet_of(persona)
        write_sheet(viewer, sheet, values_of(viewer.campaign, sheet) | changes, SheetChange.Kind.PLAY)


extensions.sheets.append(SheetsForRolls())
signs["open_call"] = lambda user_id: CheckCall.objects.filter(open=True)


@fills("persona")
def sheet_on_persona_page(request: HttpRequest, viewer: Viewer, persona: Persona) -> str:
    if not reads_sheet(viewer, persona):
        return ""
    return render_to_string("characters/sheet.html", sheet_context(viewer, sheet_of(persona)), request)


@fills("cast-tools")
def cast_tools(request: HttpRequest, viewer: Viewer) -> str:
    return render_to_string("characters/cast_tools.html", {"viewer": viewer}, request) if viewer.is_gm else ""


@fills("campaign-top")
def prompt_to_design(request: HttpRequest, viewer: Viewer) -> str:
    """Until the GM has changed the design, or accepted it by putting a sheet in play."""
    prompt = design_prompt(viewer.campaign) if viewer.is_gm and not viewer.campaign.house_rules else None
    if prompt is None or sheets_in_play(viewer).exists():
        return ""
    return render_to_string("characters/design_prompt.html", {"viewer": viewer, "prompt": prompt})


@fills("designed-sheet")
def blank_sheet(request: HttpRequest, viewer: Viewer) -> str:
    return render_to_string("characters/blank_sheet.html", blank_sheet_context(viewer.campaign.rules.sheets))


@fills("cast-card")
def sheet_status(request: HttpRequest, viewer: Viewer, persona: Persona) -> str:
    if not reads_sheet(viewer, persona):
        return ""
    if "sheets" not in viewer.memo:
        viewer.memo["sheets"] = Sheet.objects.filter(persona__campaign=viewer.campaign).in_bulk()
    sheet = viewer.memo["sheets"].get(persona.id)  # type: ignore[attr-defined]
    context = {"sheet": sheet}
    if sheet and sheet.in_play:
        rules, values = viewer.campaign.rules.sheets, values_of(viewer.campaign, sheet)
        context |= {
            "vitals": rules.vitals(values),
            "flagged": persona.player_id and rules.review(values, values).problems,
        }
    return render_to_string("characters/status.html", context)


@fills("scene-panels", 20)
def calls_in_scene(request: HttpRequest, viewer: Viewer, scene: Scene) -> str:
    if not (may_have(viewer, scene, "open_call") and (calls := open_calls(viewer, scene))):
        return ""
    context = {"viewer": viewer, "calls": [(call, answer_controls(viewer, call)) for call in calls]}
    return render_to_string("characters/calls.html", context, request)


@fills("scene-tools", 20)
def call_button(request: HttpRequest, viewer: Viewer, scene: Scene) -> str:
    return (
        render_to_string("characters/scene_tools.html", {"scene": scene}) if viewer.is_gm and not scene.closed else ""
    )
