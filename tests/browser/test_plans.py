"""Setting a fight up, directing its NPCs and declaring a plan, as the GM and a player do it."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from combat import forecasting
from combat.actions.changing import reloaded
from combat.models import Encounter
from tests.browser.test_board import PHONE
from tests.browser.test_whole_game import press
from tests.cast import Cast


@pytest.fixture
def cast(visit, monkeypatch):
    monkeypatch.setattr(forecasting, "RUNS", 15)
    monkeypatch.setattr(forecasting, "BATCH_SECONDS", 0.01)
    return Cast(tactics=True)


def test_the_forecast_follows_the_form_and_the_fight_starts_with_its_leader(cast, visit):
    for name in ("Thug", "Chief"):
        cast.game.character(None, name, "", cast.sheet)
    gm = visit(cast.users["gm"], reverse("new-fight", args=[cast.scene.id]))
    expect(gm.locator("#outlook")).to_contain_text("at least two sides")
    gm.get_by_role("group", name="Thug").get_by_label("Copies").fill("3")
    expect(gm.locator("#outlook")).to_contain_text("Times played: 5 of 5")
    expect(gm.locator("#outlook")).to_contain_text(re.compile(r"About \d+ exchange"))
    gm.get_by_label("Chief", exact=True).last.check()
    gm.get_by_role("group", name="Chief").get_by_label("Rank").select_option("leader")
    gm.get_by_label("Morale: Foes").select_option("shaky")
    press(gm, "Start the fight")
    expect(gm.locator("#roster li", has=gm.get_by_role("link", name="Chief", exact=True))).to_contain_text("Leader")
    assert reloaded(Encounter.objects.get()).stored.marks["nerve_foes"] == "shaky"


def test_targets_change_in_their_rows_one_by_one_or_all_at_once(cast, visit):
    fight = cast.fight()
    gm = visit(cast.users["gm"], fight.get_absolute_url())
    orders, targets = gm.locator("#side-2 .orders"), gm.get_by_label(re.compile("^Target: The .* thug"))
    targets.first.select_option(label="Luís")
    expect(orders).to_contain_text(["Luís", "Ana"])
    gm.get_by_label("Target: All these NPCs").select_option(label="Ana")
    expect(orders).to_contain_text(["Ana", "Ana"])
    expect(targets.first).to_have_value(f"target={cast.game.piece(fight, 'Ana')}")


def test_a_player_declares_with_a_plan_on_a_phone(cast, visit):
    fight = cast.fight()
    ana = visit(cast.users["ana"], cast.scene.get_absolute_url(), **PHONE)
    press(ana, "Declare for Ana")
    expect(ana.get_by_label("Your post")).to_be_in_viewport()
    expect(ana.locator("#odds")).to_contain_text("It is a guess")
    ana.get_by_text("After that:").click()
    expect(ana.get_by_label("Ally to protect")).to_be_hidden()
    ana.get_by_label("Tactic").select_option("protect")
    expect(ana.locator("#tactic")).to_have_text("Protect an ally")
    ana.get_by_label("Ally to protect").select_option(label="Luís")
    ana.get_by_label("Call me back when my target is down").check()
    press(ana, "Declare")
    expect(ana.get_by_text("Ana's action is declared.")).to_be_visible()
    plan = reloaded(fight).inputs.plans[cast.game.piece(fight, "Ana")]
    assert (plan["ward"], plan["call_back_target"]) == (cast.game.piece(fight, "Luís"), True)
