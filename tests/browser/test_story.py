"""A player adds a flourish, the GM asks for other wordings, and the result comes with its picture."""

from playwright.sync_api import expect

from combat.actions.changing import reloaded
from combat.board.actions import arrange
from engine.board import Board, Square
from tests.browser.test_board import PHONE
from tests.browser.test_whole_game import press
from tests.cast import Cast
from tests.combat.long_fights import long_fight


def test_a_story_is_reworded_without_losing_text_and_posted_over_its_picture(visit):
    cast = Cast()
    fight = long_fight(cast)
    places = {piece.id: Square(2, row) for row, piece in enumerate(reloaded(fight).stored.pieces, 1)}
    arrange(cast.gm, fight, Board(8, 6), places=places)
    ana = visit(cast.users["ana"], cast.scene.get_absolute_url(), **PHONE)
    press(ana, "Declare for Ana")
    ana.get_by_text("If your blow lands").click()
    ana.get_by_label("How it looks").fill("Low and fast.")
    press(ana, "Declare")
    assert reloaded(fight).flourish_of(cast.game.piece(fight, "Ana")) == "Low and fast."

    gm = visit(cast.users["gm"], fight.get_absolute_url())
    press(gm, "Lock and preview")
    first = gm.input_value("#narration")
    press(gm, "Another wording")
    expect(gm.locator("#narration")).not_to_have_value(first)
    gm.fill("#narration", "Dust flies.")
    press(gm, "Another wording")
    expect(gm.locator("#reworded")).to_be_visible()
    expect(gm.locator("#outdated")).to_be_hidden()
    expect(gm.locator("#narration")).to_have_value("Dust flies.")
    gm.locator("#commit button.primary").click()

    result = ana.locator("#posts article").last
    expect(result).to_contain_text("Dust flies.")
    result.evaluate("post => post.scrollIntoView()")
    expect(result.locator(".standing .token")).to_have_count(3)
    assert ana.evaluate("document.documentElement.scrollWidth") <= 360
