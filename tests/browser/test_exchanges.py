"""Five players fight to the end in Sistema D10, several rounds to each sitting of the GM."""

from playwright.sync_api import expect

from campaigns.members.actions.members import accept_invite, create_invite
from combat.actions.changing import reloaded
from combat.actions.roster import Entry, start_fight
from tests.browser.test_board import PHONE
from tests.browser.test_whole_game import press
from tests.cast import Cast
from tests.factories import UserFactory

CLUB = ({"key": "club", "item": "club", "ready": True},)
HERO = {"vigor": 3, "dexterity": 3, "constitution": 4, "weapons": CLUB}
THUG = {"vigor": 1, "dexterity": 1, "constitution": 8, "wisdom": 0, "weapons": CLUB}


class SteadyDice:
    """Every die shows its middle face, so that the fight goes the same way each time."""

    def at(self, address):
        return self

    def draw(self, low, high):
        return (low + high) // 2


def five_against_four():
    cast = Cast("d10", HERO, {"starting_development": 60}, tactics=True)
    heroes = [cast.ana, cast.luis]
    for name in ("Marta", "Nuño", "Olga"):
        accept_invite(user := UserFactory(), create_invite(cast.gm).token)
        heroes.append(cast.game.character(user, name, "", HERO))
    thug = cast.game.character(None, "Thug", "", THUG)
    entries = [*(Entry(hero, "party") for hero in heroes), Entry(thug, "foes", 4)]
    return cast, heroes, start_fight(cast.gm, cast.scene, "The toll bridge", entries)


def commit(gm):
    gm.locator("#commit button.primary").click()
    expect(gm.get_by_text("Posted in the scene")).to_be_visible()


def test_a_fight_is_played_to_its_end_in_a_few_exchanges(visit, monkeypatch):
    monkeypatch.setattr("combat.fight.KeyedDice", lambda secret: SteadyDice())
    cast, heroes, fight = five_against_four()
    gm = visit(cast.users["gm"], fight.get_absolute_url())
    for hero in reversed(heroes):
        player = visit(hero.player, cast.scene.get_absolute_url(), **PHONE)
        press(player, f"Declare for {hero.name}")
        if hero == cast.ana:
            player.click("#plan summary")
            player.get_by_label("Call me back after this round").check()
        press(player, "Declare")
        if hero != cast.ana:
            player.close()

    expect(gm.locator("#fight-head")).to_contain_text("Everyone has declared")
    press(gm, "Lock and preview")
    expect(gm.locator("#stopped")).to_contain_text("Ana asked to be called back after this round.")
    commit(gm)
    expect(player.locator("#posts")).to_contain_text("Round 1: the arithmetic")
    expect(player.locator("#posts")).not_to_contain_text("called back")

    # Everyone is on their plan now. The GM touches up the story, and then changes its middle round.
    press(gm, "Lock and preview")
    while gm.locator("#timeline .turns").count() < 3:
        press(gm, "Play one more round")
    expect(gm.locator("#commit button.primary")).to_be_in_viewport()
    story = "Rain on the bridge.\n\n" + gm.input_value("#narration")
    gm.fill("#narration", story)
    blow = gm.locator("#timeline .turns").nth(1).locator("details:not(.minor):has(.change)").first
    blow.locator("summary").click()
    blow.locator(".rolled:has-text('Success'):has-text('Attack')").get_by_role("link", name="Override").first.click()
    gm.select_option("[name=outcome]", "failure")
    press(gm, "Save")
    expect(gm.locator("#timeline .turns").nth(1)).to_contain_text("Overridden")
    expect(gm.locator("#narration")).to_have_value(story)
    expect(gm.locator("#outdated")).to_contain_text("No longer so:")
    gm.get_by_label("My text allows for this").check()
    commit(gm)
    expect(player.locator("#posts article").last).to_contain_text("Rain on the bridge.")
    expect(player.locator("#posts article").last).to_contain_text("The GM changed something after the preview")

    for _exchange in range(6):
        if reloaded(fight).encounter.running:
            press(gm, "Lock and preview")
            commit(gm)
    expect(gm.locator("#fight-head")).to_contain_text("This fight is over.")
    told = [event.message.key for each in fight.rounds.all() for r in each.results.all() for event in r.events]
    assert "round.morale-breaks" in told
