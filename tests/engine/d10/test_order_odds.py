"""Hero points and joint attacks in an order's odds, held against the round itself."""

import pytest
from msgspec.structs import replace

from engine.dice import KeyedDice, ScriptedDice
from engine.dice.results import sum_of
from engine.odds import declaration_odds
from engine.rounds.audience import GM, Onlooker
from engine.rounds.inputs import Inputs, Order
from engine.rounds.loop import resolve
from engine.rounds.table import Table
from engine.systems.d10.arms import usable
from engine.systems.d10.fight_round import FightRound
from engine.systems.d10.rolls import Test as D10Test
from engine.systems.d10.strikes import Strike, attack_test, defence_test
from engine.words import text
from tests.engine.enumeration import every_way
from tests.engine.test_odds import Only, duel

HERO = {"dexterity": 2, "hero_awarded": 1}
LUCKY = {"skills": ({"skill": "lucky", "level": 2},)}


def notes(odds):
    return " ".join(note.en for note in odds.notes)


def round_of(rules, state, order, dice):
    table = Table(state, Inputs(), Only(dice, "action", "defence", "reroll"), rules.who_sees)
    return FightRound(rules.rules, rules, table, {"ana": (order,)})


@pytest.mark.parametrize(("policy", "life"), [("never", 10), ("always", 10), ("fumble", 10), ("hurt", 10), ("hurt", 5)])
def test_an_attacks_odds_count_the_hero_point_that_its_orders_would_spend(policy, life):
    rules, state, ana = duel("d10", HERO | {"order_hero_attack": policy}, {"dexterity": 3})
    state = state.with_piece(ana := replace(ana, sheet=ana.sheet | {"life": life}))
    bor, order = state.piece("bor"), Order("attack", {"target": "bor"})

    def hits(dice):
        fight_round = round_of(rules, state, order, dice)
        strike = Strike.of(usable(fight_round.character(ana))[0])
        test = replace(
            attack_test(
                fight_round.character(ana), fight_round.character(bor), strike, "", unseen=False, running=False
            ),
            dangerous=False,
        )
        return fight_round.oppose(
            ana, "action", test, bor, defence_test(fight_round.character(bor), fight_round.stances["bor"], strike, 0)
        ).success

    (odds,) = declaration_odds(rules, state, ana, (order,), GM)
    assert odds.success == pytest.approx(sum(chance for chance, hit in every_way(hits) if hit))


def test_the_odds_say_whether_a_hero_point_is_counted():
    rules, state, ana = duel("d10", HERO | {"vigor": 3}, {"hero_awarded": 1})

    def odds(*more, action="attack", **parameters):
        given = {"target": "bor"} if action == "attack" else {}
        return declaration_odds(rules, state, ana, (Order(action, given | parameters), *more), GM)

    (never,), (asked,) = odds(hero_attack="never"), odds(hero_attack="ask")
    assert "spend no hero point" in notes(never) and "the target may spend" in notes(never)
    assert "when asked" in notes(asked) and asked.success > never.success
    assert odds(Order("flee"), hero_attack="always")[0].success == never.success
    assert "earlier roll may take" in notes(odds(action="multiple", hero_attack="always")[1])


def test_luck_stops_rerolling_a_fumble_once_a_roll_without_a_difficulty_stands():
    rules, state, ana = duel("d10", HERO | LUCKY | {"order_hero_attack": "always"}, {})
    fight_round = round_of(rules, state, Order("hold"), ScriptedDice([1, 1, 7, 1, 1]))
    assert fight_round.attempt(ana, "action", D10Test(text("d10.skill"), ()), "attack").total == 7


def test_a_joint_attack_counts_the_partner_only_for_those_who_know_their_numbers():
    rules, state, ana = duel("d10", {"vigor": 2}, {"dexterity": 3})
    state = state.with_piece(replace(ana, id="cy", name="Cy", sheet=ana.sheet | {"vigor": 4}))
    orders = {
        "ana": (Order("joint", {"partner": "cy", "target": "bor", "lead": True}),),
        "cy": (Order("joint", {"partner": "ana", "target": "bor"}),),
    }

    def hits(dice):
        events = resolve(rules, state, Inputs(orders), Only(dice, "action", "defence")).events
        return any(s.roll.success for event in events for s in event.rolls if "/ana/action/" in s.address)

    (together,) = declaration_odds(rules, state, ana, orders["ana"], GM)
    assert together.success == pytest.approx(sum(chance for chance, hit in every_way(hits) if hit))
    assert "If Cy joins in (Bare hands, +4)" in notes(together)
    (alone,) = declaration_odds(rules, state, ana, orders["ana"], Onlooker.of(["ana"], ["a"], ["bor"]))
    assert alone.success < together.success and "Not counted: your partner" in notes(alone)


def test_the_odds_do_not_tell_that_a_bare_handed_enemy_knows_martial_arts():
    def odds(skills):
        rules, state, ana = duel("d10", {}, {"skills": skills})
        return declaration_odds(rules, state, ana, (Order("attack"),), Onlooker.of(["ana"], ["a"]))

    assert odds(({"skill": "martial_arts", "level": 1},)) == odds(()) != ()


KNIFE = {"weapons": ({"key": "k", "item": "knife"},)}
FIRE = {"powers": ({"power": "fire", "level": 0},)}


@pytest.mark.parametrize(
    ("sheet", "marks", "order"),
    [
        ({}, {"posture": "prone"}, Order("attack")),
        (KNIFE, {"posture": "prone"}, Order("attack", {"weapon": "k"})),
        (FIRE | {"life": 4}, {}, Order("power_harm", {"life": 3})),
        (FIRE | {"life": 4}, {}, Order("power_control", {"life": 3, "targets": ()})),
    ],
    ids=["standing up", "drawing leaves no time to stand", "paying in life wounds", "and does so for an object"],
)
def test_the_odds_are_of_the_attacker_as_they_are_when_they_roll(sheet, marks, order):
    rules, state, ana = duel("d10", sheet, {})
    state = state.with_piece(ana := replace(ana, marks=marks))
    assert_odds_match_the_roll(rules, state, order)


def test_the_odds_count_the_penalty_of_last_rounds_trip():
    rules, state, _ = duel("d10", {}, {"vigor": 10})
    state = state.with_piece(replace(state.piece("bor"), marks={}))
    inputs = Inputs({"ana": (Order("hold"),), "bor": (Order("trip"),)})
    state = resolve(rules, state, inputs, Only(ScriptedDice([1, 9, 1]), "defence", "action", "struggle")).state
    assert state.piece("ana").effect("shaken")
    assert_odds_match_the_roll(rules, state.with_piece(replace(state.piece("bor"), marks={"surprised": True})))


def assert_odds_match_the_roll(rules, state, order=None):
    orders = (order or Order("attack"),)
    (odds,) = declaration_odds(rules, state, state.piece("ana"), orders, GM)
    events = resolve(rules, state, Inputs({"ana": orders}), KeyedDice(b"")).events
    (roll,) = (shown.roll for event in events for shown in event.rolls if shown.address == "ana/ana/action/1")
    # The lowest throw is a 1 less a 10, with a 1 on any second die.
    assert min(odds.reaching) == sum_of(roll.modifiers) - 9 + roll.notation.count("+")
