"""The GM's plan for a battle: the field, the armies and the stakes."""

from functools import partial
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
from warfare.forms.planning import ArmyForm, GroundForm, Layout, NewBattleForm, StakesForm
from warfare.models import Battle
from warfare.muster import Muster
from warfare.views.asking import GRID, ask, confirm
from web.pages import form_page, posted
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

    def plan(data: Any) -> Battle:
        attacker, defender = form.houses[data["attacker"]], form.houses[data["defender"]]
        return planning.plan_battle(viewer, scene, data["name"], attacker, defender, form.ground())

    context = {
        "title": _("Plan a battle"),
        "lead": _("Nobody else sees it until you start it."),
        "button": _("Continue"),
    }
    return form_page(request, form, plan, template=GRID, viewer=viewer, back=scene.get_absolute_url(), **context)


def plan(request: HttpRequest, battle_id: str) -> HttpResponse:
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
    form = ArmyForm(viewer, posted(request), found)
    return ask(
        request,
        viewer,
        form,
        lambda data: planning.set_army(viewer, battle, side, form.levy()),
        battle.get_absolute_url(),
        template="warfare/army.html",
        title=found.house.name,
        house=found.house,
    )


def stakes(request: HttpRequest, battle_id: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)
    form, back = StakesForm(posted(request), battle, armies_of(battle)), battle.get_absolute_url()
    return ask(
        request,
        viewer,
        form,
        lambda data: planning.set_stakes(viewer, battle, **data),
        back,
        title=_("Name and stakes"),
    )


def layout(request: HttpRequest, battle_id: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)
    form, errors = Layout(war_rules(viewer.campaign), battle.field, armies_of(battle), posted(request)), {}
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
    field = battle.field
    form = PaintForm(posted(request), field.board, palette(war_rules(viewer.campaign)))

    def save(data: Any) -> None:
        planning.set_field(viewer, battle, replace(field, board=replace(field.board, terrain=form.terrain())))

    context = {"title": _("Paint the field"), "painter": painter(_drawing(viewer, battle), form)}
    return ask(request, viewer, form, save, battle.get_absolute_url(), template="warfare/paint.html", **context)


def ground(request: HttpRequest, battle_id: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)
    form = GroundForm(posted(request))
    return ask(
        request,
        viewer,
        form,
        lambda data: planning.reset_field(viewer, battle, form.ground()),
        battle.get_absolute_url(),
        template=GRID,
        title=_("Start from another field"),
        lead=_("This replaces the terrain, the zones and the forts."),
    )


def discard(request: HttpRequest, battle_id: str) -> HttpResponse:
    viewer, battle = open_plan(request, battle_id)
    act, scene = partial(planning.discard_plan, viewer, battle), battle.scene.get_absolute_url()
    words = {"title": _("Discard this plan?"), "lead": battle.name, "button": _("Discard the plan")}
    return confirm(request, viewer, act, battle.get_absolute_url(), onward=scene, **words)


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
