"""The board under a finger, a mouse and a keyboard, and a Sistema D10 fight played on it."""

import random
import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from combat.actions.changing import reloaded
from combat.actions.roster import Entry, start_fight
from combat.board import Drawing, PaintForm, Terrain, painter
from combat.board.actions import arrange
from engine.board import Board, Square
from tests.browser.test_whole_game import press
from tests.cast import Cast, picture_file

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
CASTER = {
    "dexterity": 3,
    "constitution": 3,
    "charisma": 3,
    "powers": ({"key": "fire", "power": "fire", "level": 1},),
    "weapons": ({"key": "knife", "item": "knife", "ready": True},),
}


class MiddlingDice:
    """They never show a lowest or a highest face, so no fumble can cut a turn short."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def at(self, address):
        return MiddlingDice(address)

    def draw(self, low, high):
        return self.random.randint(low + 1, high - 1) if high - low > 1 else low


def spot(page, x, y):
    """Where a square's centre is on the screen."""
    page.locator(".board-window").scroll_into_view_if_needed()
    return page.locator(".board-window > svg").evaluate(
        "(svg, at) => { const p = new DOMPoint(...at).matrixTransform(svg.getScreenCTM()); return [p.x, p.y]; }",
        [20 * x - 10, 20 * y - 10],
    )


def token(page, name):
    return page.locator(f'[data-piece][data-name="{name}"]')


def choose(page, slot, action):
    page.focus(f"[name='{slot}.action']")
    page.select_option(f"[name='{slot}.action']", label=action)
    expect(page.locator(f"#slot-{slot}")).to_have_attribute("data-action", page.input_value(f"[name='{slot}.action']"))


def chosen(page, name):
    return page.locator(f"[name='{name}'] option:checked")


def test_a_d10_fight_is_played_on_the_board_with_a_power_a_joint_attack_and_a_hero_point(visit, monkeypatch):
    monkeypatch.setattr("combat.fight.KeyedDice", MiddlingDice)
    cast = Cast("d10", CASTER, {"starting_development": 45})
    troll = cast.game.character(None, "Troll", "", {"development": 90, "constitution": 10})
    rat = cast.game.character(None, "Rat", "", {})
    lurker = cast.game.character(None, "Lurker", "", {}, hidden=True)
    sides = [Entry(cast.ana, "party"), Entry(cast.luis, "party"), Entry(troll, "foes"), Entry(rat, "foes")]
    url = start_fight(cast.gm, cast.scene, "Toll", [*sides, Entry(lurker, "foes", hidden=True)]).get_absolute_url()
    gm, ana, luis = visit(cast.users["gm"], url), visit(cast.users["ana"], url), visit(cast.users["luis"], url, **PHONE)

    press(gm, "Add a board")
    gm.set_input_files("[name=picture]", {"name": "map.jpg", "mimeType": "image/jpeg", "buffer": picture_file().read()})
    press(gm, "Add the board")
    for name, square in {"Ana": (4, 4), "Luís": (4, 5), "Troll": (5, 4), "Rat": (16, 12)}.items():
        token(gm, name).click()
        gm.mouse.click(*spot(gm, *square))
        expect(token(gm, name)).to_have_attribute("data-at", "{},{}".format(*square))
    press(gm, "Save")
    expect(token(luis, "Troll")).to_have_attribute("data-at", "5,4")
    assert "Lurker" not in luis.content()

    press(ana, "Declare for Ana")
    ana.fill("[name=body]", "On three.")
    token(ana, "Rat").click()
    press(ana, "Declare")
    expect(ana.locator("[data-problem='0.target']")).to_contain_text("You cannot get next to Rat in 5 m")
    expect(ana.locator("[name=body]")).to_have_value("On three.")
    choose(ana, 0, "Joint attack")
    token(ana, "Troll").press("Enter")
    expect(chosen(ana, "0.target")).to_have_text("Troll")
    expect(ana.locator("[data-layer=plans] .attack")).to_have_count(1)
    press(ana, "Declare")

    press(luis, "Declare for Luís")
    choose(luis, 0, "Joint attack")
    choose(luis, 1, "Power: harm")
    token(luis, "Rat").tap()
    expect(chosen(luis, "1.targets.0.target")).to_have_text("Rat")
    expect(chosen(luis, "0.target")).to_have_text("Troll")
    luis.touchscreen.tap(*spot(luis, 4, 7))
    expect(luis.locator("[name='1.square']")).to_have_value("4,7")
    luis.touchscreen.tap(*spot(luis, 4, 7))
    expect(luis.locator("[name='1.square']")).to_have_value("")
    expect(luis.locator("#remarks")).to_contain_text("The extra action costs a hero point (you have 4)")
    expect(luis.locator("#remarks")).to_contain_text(re.compile(r"Costs \d+ PP"))
    cost = int(re.search(r"Costs (\d+) PP", luis.inner_text("#remarks"))[1])
    assert not luis.evaluate("document.documentElement.scrollWidth > innerWidth")
    press(luis, "Declare")

    # So that no blow of theirs can spoil what the two have planned.
    expect(gm.locator("#fight-head")).to_contain_text("Everyone has declared")
    gm.get_by_text("One action for all NPCs").click()
    gm.select_option("#npc-action", "hold")
    press(gm, "Set their actions")
    press(gm, "Lock and preview")
    expect(gm.locator("#fight-board")).to_contain_text("The board after this round")
    expect(gm.locator("#fight-board .board-arrows .attack")).to_have_count(3)
    press(gm, "Commit the round")

    luis.click(".arithmetic summary")
    for line in ("fall on Troll together", "Luís spends a hero point to act again.", "Luís uses Fire."):
        expect(luis.locator(".arithmetic")).to_contain_text(line)
    expect(luis.locator(".arithmetic .board-arrows .attack")).to_have_count(3)
    press(luis, "Step through all the rounds")
    expect(luis.locator(".board-arrows .attack")).to_have_count(0)
    press(luis, "Later →")
    expect(luis.locator(".board-arrows .attack")).to_have_count(3)
    token(luis, "Luís").tap()
    expect(luis.locator(".board-status")).to_contain_text(f"Power points (PP) {30 - cost}/30")
    assert "Lurker" not in luis.content()


def test_the_largest_board_is_usable_on_a_phone_and_keeps_its_view_when_it_changes(visit):
    cast = Cast()
    crowd = [Entry(cast.game.character(None, name, "", cast.sheet), "foes", 18) for name in ("Pike", "Bow")]
    encounter = cast.fight(*crowd)
    pieces = [piece.id for piece in reloaded(encounter).stored.pieces]
    places = {piece: Square(60 + 2 * (n % 8), 70 + 2 * (n // 8)) for n, piece in enumerate(pieces)}
    arrange(cast.gm, encounter, Board(100, 100), places)
    page = visit(cast.users["ana"], encounter.get_absolute_url(), **PHONE)
    expect(page.locator("[data-piece]")).to_have_count(40)

    page.touchscreen.tap(*spot(page, 60, 70))
    expect(page.locator(".board")).to_have_class(re.compile("zoomed"))
    assert token(page, "Ana").bounding_box()["width"] >= 24
    page.touchscreen.tap(*spot(page, 60, 70))
    expect(page.locator(".board-status")).to_contain_text("Ana (60,70)")
    expect(page.locator("[data-layer=near]")).to_have_attribute("d", re.compile("^M"))
    before = spot(page, 60, 70)

    gm = visit(cast.users["gm"], reverse("place-tokens", args=[encounter.id]))
    gm.fill(f"[name='{pieces[1]}']", "61,71")
    press(gm, "Save")
    expect(token(page, "Luís")).to_have_attribute("data-at", "61,71")
    assert spot(page, 60, 70) == pytest.approx(before, abs=1)
    expect(token(page, "Ana")).to_have_attribute("aria-pressed", "true")
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_two_fingers_zoom_the_board_about_the_point_between_them(visit):
    cast = Cast()
    arrange(cast.gm, encounter := cast.fight(), Board(30, 30))
    page = visit(cast.users["ana"], encounter.get_absolute_url(), **PHONE)
    touches = page.context.new_cdp_session(page)

    def square_size():
        return spot(page, 16, 15)[0] - spot(page, 15, 15)[0]

    def pinch(*spreads):
        x, y = spot(page, 15, 15)
        for index, spread in enumerate(spreads):
            fingers = [{"x": x + side * spread / 2, "y": y} for side in (-1, 1)]
            touches.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if index else "touchStart", "touchPoints": fingers}
            )
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def on_the_page():
        x, y = spot(page, 15, 15)
        return x, y + page.evaluate("scrollY")

    whole, centre = square_size(), on_the_page()
    pinch(60, 90, 120, 150, 180)
    assert square_size() == pytest.approx(3 * whole, rel=0.02)
    assert on_the_page() == pytest.approx(centre, abs=2)
    assert page.evaluate("visualViewport.scale") == 1
    pinch(200, 150, 100, 40)
    assert square_size() == pytest.approx(whole)
    expect(page.locator(".board")).not_to_have_class(re.compile("zoomed"))


def test_terrain_is_painted_by_dragging_or_typing_and_a_stroke_can_be_undone(visit):
    cast, palette = Cast(), [Terrain("river", "River"), Terrain("wall", "Wall")]
    page = visit(cast.users["gm"])
    html = painter(Drawing(8, 8, palette=palette), PaintForm(None, Board(8, 8), palette))
    page.locator("main").evaluate(
        "(main, html) => { main.innerHTML = html; main.dispatchEvent(new Event('redrawn', {bubbles: true})); }",
        f"<form>{html}</form>",
    )

    def drag(first, last):
        page.mouse.move(*spot(page, *first))
        page.mouse.down()
        page.mouse.move(*spot(page, *last))
        page.mouse.up()

    drag((1, 2), (4, 2))
    drag((8, 8), (1, 8))
    press(page, "Undo")
    page.get_by_label("Wall").check()
    page.select_option("[data-tool]", "box")
    drag((6, 6), (5, 5))
    page.get_by_label("Open ground").check()
    page.click("text=Paint a rectangle by typing")
    page.get_by_label("From square").fill("2,2")
    press(page, "Paint the rectangle")

    form = PaintForm(
        page.evaluate("Object.fromEntries(new FormData(document.querySelector('main form')))"), Board(8, 8), palette
    )
    assert form.is_valid()
    walls = dict.fromkeys(("5,5", "5,6", "6,5", "6,6"), "wall")
    assert form.terrain() == dict.fromkeys(("1,2", "3,2", "4,2"), "river") | walls
