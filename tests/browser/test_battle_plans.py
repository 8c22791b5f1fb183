"""A player storms a castle that the GM leaves to its battle plan."""

from playwright.sync_api import expect

from tests.browser.test_siege import ENGINES, PHONE, drawn, pick, resolve, tap
from tests.browser.test_whole_game import press
from tests.cast import Cast
from tests.warfare.war import FOOT, War, found

STORMERS = FOOT | {"athletics": 3, "fighting": 4}
WATCH = {"type": "garrison", "training": "green"}


def test_a_battle_is_played_to_its_end_against_the_gm_s_plan(visit):
    cast = Cast("d6", tactics=True)
    units = {"Ladders": STORMERS | {"gear_ladders": 1}, "Guard": STORMERS, "Pikes": STORMERS, "Engines": ENGINES}
    host, keep = found(cast.game, cast.users["ana"], "Host", units), found(cast.game, None, "Keep", {"Watch": WATCH})
    war = War(cast.game, host, keep, "castle").start()
    gm = visit(cast.users["gm"], war.encounter.get_absolute_url())
    ana = visit(cast.users["ana"], war.encounter.get_absolute_url(), **PHONE)

    press(ana, "Deploy as Host general")
    expect(ana.locator('[name="plan.tactic"] :checked')).to_have_text("Storm the walls")
    ana.select_option('[name="2.first_order"]', "brace")
    drawn(ana)
    pick(ana, "Pikes")
    tap(ana, 14, 20)
    expect(ana.locator('[name="2.first_order"]')).to_have_value("brace")
    ana.select_option('[name="2.first_order"]', "attack")
    drawn(ana)
    ana.select_option('[name="6.action"]', "aim")
    expect(ana.locator('[name="6.at"] :checked')).to_have_text("The gate")
    assert ana.evaluate("document.documentElement.scrollWidth") <= 360
    press(ana, "Seal the deployment")
    expect(gm.locator("#defender")).to_contain_text("Follows the plan")
    expect(gm.locator("#fight-head")).to_contain_text("Everyone has declared")
    resolve(gm)

    press(ana, "Give orders as Host general")
    expect(ana.locator("#planned")).to_contain_text("Ladders · ")
    ana.select_option('[name="plan.tactic"]', "withdraw")
    expect(ana.locator("#planned")).to_contain_text("Ladders · Retreat")
    ana.select_option('[name="plan.tactic"]', "storm")
    drawn(ana)
    press(ana, "Seal the orders")
    expect(ana.locator("#attacker")).to_contain_text("Battle plan: Storm the walls")

    # The dice differ in every run. From here on Ana is silent, and her plan goes on.
    for _ in range(30):
        resolve(gm)
        if war.fight.stored.decided:
            break
    assert war.fight.stored.decided
    expect(ana.locator("#fight-head")).to_contain_text("Glory, spoils and survivors")
