"""Two commanders and a GM play a siege through the pages, from the plan to the spoils."""

import re

from playwright.sync_api import expect

from combat.actions.changing import reloaded
from combat.actions.previewing import add_ruling
from combat.models import Encounter
from engine.rounds.inputs import Ruling
from tests.browser.test_whole_game import press
from tests.cast import Cast
from tests.warfare.war import FOOT, War, found
from warfare.actions import houses

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
ENGINES = {"type": "engineers", "training": "veteran", "warfare": 6, "gear_small_catapult": 1}
# Scrolls a square into view, and gives its middle on the screen.
AIM = """([x, y]) => {
  const view = document.querySelector(".board-window");
  const at = () => new DOMPoint(x * 20 - 10, y * 20 - 10).matrixTransform(view.firstElementChild.getScreenCTM());
  view.scrollIntoView({ block: "center" });
  const box = view.getBoundingClientRect();
  view.scrollBy(at().x - box.left - box.width / 2, at().y - box.top - box.height / 2);
  return [at().x, at().y];
}"""


def drawn(page):
    expect(page.locator("[data-drawing]")).to_have_count(0)


def tap(page, x, y):
    pointer = page.touchscreen.tap if page.evaluate("navigator.maxTouchPoints") else page.mouse.click
    pointer(*page.evaluate(AIM, [x, y]))
    drawn(page)


def pick(page, unit):
    press(page, unit, ".army")
    drawn(page)


def token(page, name):
    return page.locator(f'[data-piece][data-name="{name}"]')


def resolve(gm):
    press(gm, "Lock and preview")
    gm.get_by_role("button", name=re.compile("^Commit")).click()
    expect(gm.locator("#commit")).to_have_count(0)


def test_a_siege_is_played_from_deployment_to_spoils(visit):
    cast = Cast("d6")
    host = found(cast.game, cast.users["ana"], "Host", {"Engines": ENGINES})
    keep = found(cast.game, cast.users["luis"], "Keep", {"Watch": FOOT})
    houses.add_fort(cast.gm, keep, "High Tower", "castle", houses.add_domain(cast.gm, keep, "The Pass", 10, True))

    ana = visit(cast.users["ana"], host.get_absolute_url())
    press(ana, "Raise a unit")
    expect(ana.locator("#field-fighting")).to_be_hidden()
    ana.select_option("[name=type]", "infantry")
    expect(ana.locator("#field-fighting")).to_be_visible()
    ana.fill("[name=name]", "Ladders")
    ana.locator(".gear summary").click()
    ana.fill("[name=gear_ladders]", "1")
    expect(ana.locator("#unit-summary")).to_contain_text("Takes ½ Wealth, leaving 48½")
    press(ana, "Raise the unit")
    expect(ana.locator("#ledger")).to_contain_text("Ladders: raised")

    gm = visit(cast.users["gm"], cast.scene.get_absolute_url())
    press(gm, "Plan a battle")
    gm.fill("[name=name]", "The siege")
    gm.select_option("[name=kind]", "castle")
    press(gm, "Continue")
    expect(gm.locator("main")).to_contain_text("At stake: The Pass")
    press(gm, "Paint the field")
    gm.check("[name=paint-brush][value=river]")
    tap(gm, 10, 20)
    press(gm, "Save")
    press(gm, "Start the battle")

    ana.goto(gm.url)
    press(ana, "Deploy as Host general")
    pick(ana, "Ladders")
    tap(ana, 10, 20)
    expect(ana.locator(".hint")).to_have_text("Ladders cannot stand on that terrain.")
    tap(ana, 11, 19)
    pick(ana, "Engines")
    tap(ana, 15, 22)
    press(ana, "Seal the deployment")
    expect(token(ana, "Ladders")).to_have_attribute("data-at", "11,19")

    luis = visit(cast.users["luis"], gm.url, **PHONE)
    expect(luis.locator("#attacker")).to_contain_text("None of their units is in sight.")
    press(luis, "Deploy as Keep general")
    pick(luis, "Watch")
    tap(luis, 13, 7)
    press(luis, "Seal the deployment")
    expect(gm.locator("#fight-head")).to_contain_text("Everyone has declared")
    resolve(gm)
    expect(token(ana, "Watch")).to_have_attribute("data-at", "13,7")

    press(ana, "Parley as Host general")
    ana.get_by_label("Offer terms").check()
    ana.select_option('[name="0.outcome"]', "you_yield")
    ana.get_by_label("Terms", exact=True).fill("Leave by noon.")
    press(ana, "Seal the answer")
    expect(ana.locator("#fight")).to_be_visible()
    resolve(gm)
    expect(luis.locator(".terms")).to_have_text("Host demands surrender: Leave by noon.")
    press(luis, "Go to the parley")
    press(luis, "Parley as Keep general")
    luis.get_by_label("Refuse, and give battle").check()
    press(luis, "Seal the answer")
    expect(luis.locator("#fight")).to_be_visible()
    resolve(gm)

    press(ana, "Give orders as Host general")
    tap(ana, 15, 22)
    tap(ana, 12, 8)
    expect(ana.locator('[name="0.target"] :checked')).to_have_text("The gate")
    press(ana, "Seal the orders")
    expect(ana.locator("#fight")).to_be_visible()
    resolve(gm)

    press(ana, "Give orders as Host general")
    tap(ana, 11, 19)
    expect(ana.locator('[data-layer="near"]')).not_to_have_attribute("d", "")
    tap(ana, 11, 16)
    expect(ana.locator(".order").first).to_contain_text("Difficulty 9")
    expect(ana.locator(".hint")).to_have_text("Noted: Ladders · Move to 11,16.")
    ana.get_by_text("Write an order without the map").click()
    ana.select_option('[name="1.action"]', "sap")
    drawn(ana)
    press(ana, "Seal the orders")
    expect(ana.locator("#slot-1")).to_contain_text("Engines is not beside an enemy fort.")
    expect(ana.locator('[name="0.square"]')).to_have_value("11,16")
    press(ana, "Remove: Order 2")
    press(ana, "Seal the orders")
    expect(ana.locator("#attacker")).to_contain_text("Ladders · Move to 11,16")
    expect(luis.locator("#attacker")).to_contain_text("Declared")
    assert "11,16" not in luis.content()
    encounter = Encounter.objects.get()
    add_ruling(cast.gm, encounter, Ruling(cast.game.piece(encounter, "Watch"), harm=99))
    resolve(gm)

    press(ana, "Glory, spoils and survivors")
    press(ana, "Keep it")
    expect(ana.locator("#spoils")).to_contain_text("Chosen: keep it")
    press(gm, "Glory, spoils and survivors")
    press(gm, "Apply to the houses")
    expect(ana.locator("#verdict")).to_contain_text("Host takes The Pass")
    press(ana, "Host", "#shares")
    expect(ana.locator("#holdings")).to_contain_text("Must be garrisoned for 3 more months")
    expect(ana.locator("#holdings")).to_contain_text("High Tower")
    assert reloaded(encounter).live_state.piece(cast.game.piece(encounter, "Keep general")).sheet["dead"]


def test_orders_are_tapped_out_on_a_phone_with_forty_units_on_the_largest_field(visit):
    cast, made = Cast("d6"), []
    for role in ("ana", "luis"):
        made.append(house := found(cast.game, cast.users[role], role, {}))
        houses.adjust_house(cast.gm, house, {"power": 200})
        for number in range(20):
            houses.save_unit(cast.gm, house, f"{role} {number}", FOOT)
        house.refresh_from_db()
    war = War(cast.game, *made, size=100).start()
    war.resolve(2)
    x, y = war.fight.state.piece(war.id("ana 7")).square

    page = visit(cast.users["ana"], war.encounter.get_absolute_url(), **PHONE)
    press(page, "Give orders as ana general")
    expect(page.locator("[data-piece]")).to_have_count(40)
    tap(page, x, y)
    expect(page.locator(".board")).to_contain_class("zoomed")
    tap(page, x, y)
    tap(page, x, y - 3)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page, "Seal the orders")
    expect(page.locator("#attacker")).to_contain_text(f"ana 7 · Move to {x},{y - 3}")
