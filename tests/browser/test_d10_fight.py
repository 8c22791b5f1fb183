"""The quieter D10 actions, declared on a phone."""

import pytest
from playwright.sync_api import expect

from combat.actions.roster import Entry, start_fight
from tests.browser.test_board import PHONE, MiddlingDice, choose
from tests.browser.test_whole_game import press
from tests.cast import Cast

ARCHER = {
    "dexterity": 2,
    "constitution": 3,
    "weapons_level": 3,
    "weapons": ({"key": "knife", "item": "knife", "ready": True}, {"key": "bow", "item": "light_crossbow"}),
}


@pytest.fixture
def duel(visit, monkeypatch):
    """Ana against a troll that no middling roll of hers can hit."""
    monkeypatch.setattr("combat.fight.KeyedDice", MiddlingDice)
    cast = Cast("d10", ARCHER, {"starting_development": 60})
    troll = cast.game.character(None, "Troll", "", {"development": 130, "dexterity": 12, "order_absent": "hold"})
    fight = start_fight(cast.gm, cast.scene, "Toll", [Entry(cast.ana, "party"), Entry(troll, "foes")])
    return visit(cast.users["gm"], fight.get_absolute_url()), visit(
        cast.users["ana"], cast.scene.get_absolute_url(), **PHONE
    )


def declare_and_preview(gm, ana):
    press(ana, "Declare")
    expect(gm.locator("#fight-head")).to_contain_text("Everyone has declared")
    press(gm, "Lock and preview")


def commit(gm, ana, number, *told):
    """Commit that round, and find each line in the arithmetic of the player's result."""
    press(gm, "Commit the round")
    ana.get_by_text(f"Round {number}: the arithmetic").click()
    for line in told:
        expect(ana.locator(".arithmetic").last).to_contain_text(line)


def test_a_crossbow_is_drawn_shot_and_reloaded_and_its_owner_flees(duel):
    gm, ana = duel
    rounds = (
        ("Draw or pick up a weapon", "Ana readies a weapon (Light crossbow)."),
        ("Attack", "Ana attacks Troll (Light crossbow) and misses."),
        ("Reload", "Ana reloads (Light crossbow)."),
        ("Flee", "Ana flees."),
    )
    for number, (action, told) in enumerate(rounds, 1):
        press(ana, "Declare for Ana")
        choose(ana, 0, action)
        declare_and_preview(gm, ana)
        commit(gm, ana, number, told)
    expect(gm.locator("#fight-head")).to_contain_text("This fight is over.")


def test_an_attack_waits_for_its_trigger_and_asks_about_a_hero_point(duel):
    gm, ana = duel
    press(ana, "Declare for Ana")
    ana.get_by_text("Timing and other choices").first.click()
    ana.get_by_label("When", exact=True).select_option(label="After Troll acts")
    ana.get_by_label("Hero point when my action fails").select_option("ask")
    expect(ana.locator("#odds")).to_contain_text("If you spend a hero point when asked")
    declare_and_preview(gm, ana)
    expect(gm.locator("#roster")).to_contain_text("When: After Troll acts")
    expect(gm.locator("#round")).to_contain_text("Their player has been asked.")
    press(ana, "Spend it")
    commit(gm, ana, 1, "Troll stays on guard.", "Ana spends a hero point to roll again.")
