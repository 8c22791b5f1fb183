"""The GM's plan for a battle: the field, the armies and the stakes."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from msgspec.structs import replace

from campaigns.core.access.scenes import open_scene
from campaigns.core.described.forms import controls
from campaigns.core.viewers import Viewer
from combat.board import Drawing, PaintForm, draw, painter
from warfare.access.battles import armies_of, open_plan
from warfare.access.houses import war_rules
from warfare.actions import planning
from warfare.display.battles import stake_of
from warfare.display.houses import unit_card
from warfare.display.maps import banners, draw_field, palette
from warfare.forms.planning import ArmyForm, GroundForm, LayoutForm, NewBattleForm, StakesForm
from warfare.models import Battle
from warfare.muster import Muster
from warfare.views.houses import GRID_FORM
from web.pages import confirm_page, form_page, posted
from web.refusals import Refusal


def _drawing(viewer: Viewer, battle: Battle) -> Drawing:
    return draw_field(war_rules(viewer.campaign), battle.field, banners(armies_of(battle).values()))


def new_battle(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = open_scene(request, scene_id)
    viewer.require_gm()
    war_rules(viewer.campaign)
    form = NewBattleForm(viewer, posted(request))
    if len(form.houses) < 2:
        messages.info(request, _("A battle is fought between two houses. Found them first, and give them units."))
        return redirect("houses", viewer.campaign.id)

    def save(data: dict[str, Any]) -> Battle:
        attacker, defender = form.houses[data["attacker"]], form.houses[data["defender"]]
        return planning.plan_battle(viewer, scene, data["name"], attacker, defender, form.ground())

    context = {
        "title": _("Plan a battle"),
        "lead": _("Nobody else sees it until you start it."),
        "button": _("Continue"),
    }
    return form_page(request, form, save, template=GRID_FORM, viewer=viewer, back=scene.get_absolute_url(), **context)


def plan(request: HttpRequest, battle_id: str) -> HttpResponse:
    """Show the plan, or on a POST start the battle."""
    viewer, battle = open_plan(request, battle_id)
    if battle.encounter_id:
        return redirect(battle)
    if request.method == "POST":
        return redirect(planning.start_battle(viewer, battle))
    muster = Muster(battle)
    context = {
        "viewer": viewer,
        "title": battle.name,
        "battle": battle,
        "board": draw(_drawing(viewer, battle)),
        "problems": muster.problems,
        "blind": muster.gm_side and muster.armies[muster.gm_side].house.name,
        "stake": stake_of(battle, muster.armies),
        "settings": controls(muster.rules.settings()[:2], battle.field.settings, editable=lambda field: False),
        "armies": [
            (army, [unit_card(muster.rules, unit) for unit in army.house.sheet.units if unit.id in army.units])
            for army in muster.armies.values()
        ],
    }
    return render(request, "warfare/plan.html", context)


def army(request: HttpRequest, battle_id: str, side: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)
    if (found := armies_of(battle).get(side)) is None:
        raise Http404
    form, back = ArmyForm(viewer, posted(request), found), battle.get_absolute_url()

    def save(data: dict[str, Any]) -> str:
        planning.set_army(viewer, battle, side, form.levy())
        return back

    context = {"viewer": viewer, "title": found.house.name, "house": found.house, "back": back}
    return form_page(request, form, save, template="warfare/army.html", **context)


def stakes(request: HttpRequest, battle_id: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)
    form, back = StakesForm(posted(request), battle, armies_of(battle)), battle.get_absolute_url()

    def save(data: dict[str, Any]) -> str:
        planning.set_stakes(viewer, battle, **data)
        return back

    return form_page(request, form, save, viewer=viewer, title=_("Name and stakes"), back=back)


def layout(request: HttpRequest, battle_id: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)
    form, errors = LayoutForm(war_rules(viewer.campaign), battle.field, armies_of(battle), posted(request)), {}
    if request.method == "POST":
        try:
            planning.set_field(viewer, battle, form.battlefield())
            return redirect(battle)
        except Refusal as refusal:
            errors = refusal.reasons
    context = {
        "viewer": viewer,
        "title": _("Weather, zones and forts"),
        "battle": battle,
        "board": draw(_drawing(viewer, battle)),
        "groups": form.drawn(errors),
        "general_errors": [*errors.get("", ()), *errors.get("board", ())],
    }
    return render(request, "warfare/layout.html", context, status=400 if errors else 200)


def paint(request: HttpRequest, battle_id: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)
    field, back = battle.field, battle.get_absolute_url()
    form = PaintForm(posted(request), field.board, palette(war_rules(viewer.campaign)))

    def save(data: dict[str, Any]) -> str:
        planning.set_field(viewer, battle, replace(field, board=replace(field.board, terrain=form.terrain())))
        return back

    context = {"viewer": viewer, "title": _("Paint the field"), "painter": painter(_drawing(viewer, battle), form)}
    return form_page(request, form, save, template="warfare/paint.html", back=back, **context)


def ground(request: HttpRequest, battle_id: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)
    form, back = GroundForm(posted(request)), battle.get_absolute_url()

    def save(data: dict[str, Any]) -> str:
        planning.reset_field(viewer, battle, form.ground())
        return back

    title, lead = _("Start from another field"), _("This replaces the terrain, the zones and the forts.")
    return form_page(request, form, save, template=GRID_FORM, viewer=viewer, title=title, lead=lead, back=back)


def discard(request: HttpRequest, battle_id: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)

    def act() -> str:
        planning.discard_plan(viewer, battle)
        return battle.scene.get_absolute_url()

    return confirm_page(
        request,
        act,
        viewer=viewer,
        title=_("Discard this plan?"),
        lead=battle.name,
        button=_("Discard the plan"),
        back=battle.get_absolute_url(),
    )


urlpatterns = [
    path("scenes/<scene_id>/battles/new/", new_battle, name="new-battle"),
    path("battles/<battle_id>/", plan, name="plan"),
    path("battles/<battle_id>/armies/<side>/", army, name="plan-army"),
    path("battles/<battle_id>/stakes/", stakes, name="plan-stakes"),
    path("battles/<battle_id>/layout/", layout, name="plan-layout"),
    path("battles/<battle_id>/paint/", paint, name="plan-paint"),
    path("battles/<battle_id>/ground/", ground, name="plan-ground"),
    path("battles/<battle_id>/discard/", discard, name="discard-plan"),
]
