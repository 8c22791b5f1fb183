"""What the site's forms get from Sistema D10."""

import pytest
from msgspec.structs import replace

from engine import systems
from engine.dice import ScriptedDice, parse, roll
from engine.rounds.declaring import complete, offer
from engine.rounds.inputs import Order
from engine.scenarios import read_scenario
from engine.systems.d10.character import Character
from engine.systems.d10.fight_round import Stance
from tests.engine.random_play import EXAMPLES, opening

SYSTEM = systems.load("d10")
OWN_EXAMPLES = {path.stem: path for path in EXAMPLES if path.stem.startswith("d10-")}


def test_the_remarks_give_the_cost_and_the_bonus_of_a_fireball():
    fight, state = opening(OWN_EXAMPLES["d10-bridge"])
    state = state.with_piece(teo := replace(state.piece("teo"), marks={}))
    orders = complete(fight, state, teo, (Order("power_harm", {"level": 2, "volume": 4, "metres": 35}),))
    assert [remark.en for remark in fight.remarks(state, teo, orders)][:2] == [
        "Costs 12 PP (4 for range, 4 for extent, 4 for level). You have 40.",
        "+6 to hit, before circumstances; damage 1d8+4.",
    ]


def test_only_what_a_character_can_do_is_offered():
    fight, state = opening(OWN_EXAMPLES["d10-dockside"])
    offered = {action.key for action in offer(fight, state, state.piece("deckhand"))[0].actions}
    assert offered >= {"attack", "called", "joint"}
    assert offered.isdisjoint({"multiple", "power_harm", "weapon_power", "reload", "draw", "item"})


@pytest.mark.parametrize("written", ["D10+Destreza", "d10 + dexterity", "d10+Des"])
def test_a_typed_roll_reads_the_sheet_and_its_wounds(written):
    sheet = SYSTEM.sheets.filled({"dexterity": 3, "life": 2})
    expression = parse(written, SYSTEM.checks.terms(sheet))
    assert roll(expression, ScriptedDice([5]), SYSTEM.checks.penalties(sheet)).total == 7


@pytest.mark.parametrize("name", OWN_EXAMPLES)
def test_the_characters_in_the_examples_are_legal(name):
    for piece in read_scenario(OWN_EXAMPLES[name].read_bytes()).pieces:
        assert SYSTEM.sheets.review(piece.sheet).problems == ()


@pytest.mark.parametrize("figure", [-(10**9), 10**9])
def test_a_sheet_with_absurd_numbers_is_refused_in_words(figure):
    values = {field.key: figure for field in SYSTEM.sheets.fields() if field.kind == "number"}
    values |= {"skills": ({"skill": "martial_arts", "level": figure},), "weapons": ({"item": "gone", "wear": figure},)}
    problems = SYSTEM.sheets.review(values, {}).problems
    assert problems
    assert all(found.message.say("es") for found in problems)


def test_a_weapon_that_is_shot_needs_a_range():
    sling = {"key": "sling", "name_en": "Sling", "use": "shot"}
    assert [found.message.key for found in SYSTEM.house_rule_problems({"weapons": (sling,)})] == ["d10.needs-range"]


def test_a_walk_that_is_too_long_says_where_it_would_end():
    fight, state = opening(OWN_EXAMPLES["d10-bridge"])
    lookout = state.piece("lookout")

    def remarks(square):
        return [remark.en for remark in fight.remarks(state, lookout, (Order("move", {"square": square}),))]

    assert "You would get no further than 3,2." in remarks("1,2")
    assert not any("no further" in remark for remark in remarks("3,2"))


def test_a_round_follows_the_standing_order_for_hero_points_unless_it_says_otherwise():
    fight, state = opening(OWN_EXAMPLES["d10-bridge"])
    bruna = state.piece("bruna")

    def policies(**given):
        orders = complete(fight, state, bruna, (Order("hold", given),))
        return Stance.of(Character(fight.rules, bruna), orders).hero

    assert policies() == {"attack": "never", "defence": "hurt"}
    assert policies(hero_attack="ask", hero_defence="never") == {"attack": "ask", "defence": "never"}


def test_a_trip_promises_no_damage():
    fight, state = opening(OWN_EXAMPLES["d10-bridge"])
    orders = complete(fight, state, bruna := state.piece("bruna"), (Order("trip"),))
    assert fight.remarks(state, bruna, orders)[0].en.endswith("to hit, before circumstances.")


def test_a_weapons_hardness_is_listed_once_it_is_worn():
    def figures(wear):
        sheet = {"weapons": ({"key": "mine", "item": "dagger", "ready": True, "wear": wear},), "limb_wear": wear}
        return [each.value.en for each in SYSTEM.sheets.review(sheet).derived if each.key.startswith("hardness_")]

    assert (figures(0), figures(5)) == ([], ["hardness 70/75", "hardness 5/10"])
