"""Each system's odds, held against its own roller and its own rounds."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from engine import systems
from engine.contract.checks import Attempt
from engine.contract.odds import Odds
from engine.dice import KeyedDice, Modifier, ScriptedDice
from engine.dice.results import sum_of
from engine.odds import declaration_odds
from engine.rounds.audience import GM, PUBLIC, Onlooker
from engine.rounds.inputs import Inputs, Order
from engine.rounds.loop import resolve
from engine.rounds.state import Piece, State
from engine.words import Text
from tests.engine.enumeration import every_way
from tests.engine.random_play import EXAMPLES, opening, random_declaration, random_round
from tests.engine.war import armies

BONUS = (Modifier(Text.plain("Bonus"), 2),)
RYF = {"dexterity": 8, "strength": 8, "resistance": 6, "skill_brawl": 6}


def in_play(system, values):
    return system.sheets.enter_play(system.sheets.filled({}), KeyedDice(b""))[0] | values


@pytest.mark.parametrize(
    ("key", "sheet", "attempt"),
    [
        ("ryf", RYF, Attempt("dexterity", 15, BONUS)),
        ("ryf", RYF, Attempt("skill_brawl", 10)),
        ("ryf", RYF, Attempt("skill_brawl", 33, (Modifier(Text.plain("Bonus"), 10),))),
        ("ryf", RYF | {"life": 1}, Attempt("skill_brawl", 18, BONUS)),
        ("ryf", RYF, Attempt("dexterity", None, opposed=True)),
        ("d10", {}, Attempt("vigor", 9, BONUS)),
        ("d10", {}, Attempt("vigor", 40)),
        ("d10", {}, Attempt("vigor", -20)),
        ("d10", {}, Attempt("vigor", 8, parameters={"resisting": True}, opposed=True)),
        ("d10", {}, Attempt("vigor", 9, parameters={"hero": True})),
        ("d10", {}, Attempt("vigor", None, parameters={"hero": True})),
        ("d6", {"agility": 3, "agility_dodge": 1}, Attempt("agility_dodge", 12, BONUS)),
        ("d6", {"agility": 3, "injuries": 1}, Attempt("agility", 9, parameters={"light": "dim", "bonus_dice": 1})),
        ("d6", {"agility": 2, "wounds": 2}, Attempt("agility", 0, BONUS)),
    ],
)
def test_a_checks_odds_are_those_of_its_roll_over_every_way_the_dice_can_fall(key, sheet, attempt):
    system = systems.load(key)
    sheet, seen = in_play(system, sheet), Counter()
    # RyF's explosions are cut short here, so its odds are held to within what was left out.
    rarest = 5e-7 if key == "ryf" else 0
    for chance, checked in every_way(lambda dice: system.checks.roll(sheet, attempt, dice), rarest):
        roll = checked.roll
        happened = {"all": True, "success": roll.success, "critical": roll.critical, "fumble": roll.fumble}
        seen.update({name: chance for name, did in happened.items() if did})
    odds, slack = system.checks.odds(sheet, attempt), 1 - seen["all"] + 1e-9
    assert slack < 1e-3
    assert (odds.critical, odds.fumble) == pytest.approx((seen["critical"], seen["fumble"]), abs=slack)
    assert odds.success == (None if attempt.difficulty is None else pytest.approx(seen["success"], abs=slack))


@pytest.mark.parametrize("key", systems.discover())
def test_without_a_difficulty_each_total_has_the_chance_that_it_would_have_as_the_difficulty(key):
    system = systems.load(key)
    sheet = in_play(system, {})
    attempts = [Attempt(check.key) for check in system.checks.checks()]
    possible = [attempt for attempt in attempts if not system.checks.problems(sheet, attempt)]
    for attempt in possible[::5]:
        for total, chance in system.checks.odds(sheet, attempt).reaching.items():
            assert system.checks.odds(sheet, replace(attempt, difficulty=total)).success == pytest.approx(chance)
    assert possible


def test_retries_and_risks_compound():
    coin = replace(Odds.of(Text.plain("Coin"), {0: 0.5, 1: 0.5}, 1), critical=0.1, fumble=0.1)
    again, risky = coin.with_retries(1), coin.after_a_risk(0.8)
    assert (again.success, again.critical, again.fumble) == pytest.approx((0.75, 0.15, 0.05))
    assert (risky.success, risky.reaching[0]) == pytest.approx((0.4, 0.8))


def positions(path):
    """Yield random legal declarations, in the states that random play leads to."""
    rules, state = opening(path)
    random = Random(path.name)
    rounds = 7 if path.name.startswith("war") else 4
    for number in range(rounds):
        for piece in rules.declarers(state):
            for _ in range(3):
                if orders := random_declaration(rules, state, piece, random):
                    yield rules, state, piece, orders
        state = random_round(rules, state, KeyedDice(bytes([number])), random)[1].state


def with_higher_numbers(piece):
    numbers = {key: value + 1 for key, value in piece.sheet.items() if type(value) is int and value > 1}
    return replace(piece, sheet=piece.sheet | numbers)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_players_odds_do_not_change_with_the_enemys_numbers_or_hidden_pieces(path):
    for rules, state, piece, orders in positions(path):
        player = Onlooker.of([each.id for each in state.pieces if each.side == piece.side], [piece.side])
        changed = [
            each if each.side == piece.side or not rules.is_active(each) else with_higher_numbers(each)
            for each in state.pieces
        ]
        other = replace(state, pieces=tuple(each for each in changed if each.side == piece.side or not each.hidden))
        odds = declaration_odds(rules, state, piece, orders, player)
        assert odds == declaration_odds(rules, other, piece, orders, player)
        assert all(0 <= chance <= 1 for each in odds for chance in (each.success or 0, *each.reaching.values()))
        assert declaration_odds(rules, state, piece, orders, PUBLIC) == ()


def duel(key, own, other, marks=None, house_rules=None):
    """Return the rules, the state and the attacker. The target is surprised, so it stands as it is until the blow."""
    system = systems.load(key, house_rules)
    ana = Piece("ana", "Ana", "a", in_play(system, own))
    bor = Piece("bor", "Bor", "b", in_play(system, other), {"surprised": True})
    return system.conflicts["fight"], State((ana, bor), marks=marks or {}), ana


class Only:
    """The given dice for the rolls that matter, a clear view through any fog, and keyed dice for the rest."""

    def __init__(self, dice, *purposes):
        self.dice, self.purposes = dice, purposes

    def at(self, address):
        if "/sight/" in address:
            return ScriptedDice([100])
        return self.dice if address.split("/")[2] in self.purposes else KeyedDice(b"").at(address)


DUELS = {
    "ryf blow": (("ryf", RYF, RYF), Order("melee", {"target": "bor"})),
    "d10 blow in fog": (
        ("d10", {"dexterity": 2}, {"dexterity": 3}, {"visibility": "fog"}),
        Order("attack", {"target": "bor"}),
    ),
    "d10 called shot": (
        ("d10", {"dexterity": 4}, {"dexterity": 1}),
        Order("called", {"target": "bor", "multiplier": "2"}),
    ),
    "d6 blow": (("d6", {"fighting": 3}, {}), Order("attack", {"target": "bor"})),
    "d6 reckless blow": (
        ("d6", {"fighting": 3}, {"agility": 4}, {"light": "dim"}),
        Order("reckless_attack", {"target": "bor"}),
    ),
}


@pytest.mark.parametrize(("setup", "order"), DUELS.values(), ids=DUELS)
def test_an_attacks_odds_are_those_of_the_round_over_every_way_its_dice_can_fall(setup, order):
    rules, state, ana = duel(*setup)

    def hits(dice):
        events = resolve(rules, state, Inputs({"ana": (order,)}), Only(dice, "action", "defence")).events
        return any(s.roll.success for event in events for s in event.rolls if s.address == "ana/ana/action/1")

    ways = list(every_way(hits, rarest=5e-5))
    unseen = 1 - sum(chance for chance, _ in ways)
    # Only RyF's explosions are cut short, and they all hit this defence.
    landed = sum(chance for chance, hit in ways if hit) + unseen
    (odds,) = declaration_odds(rules, state, ana, (order,), GM)
    assert odds.success == pytest.approx(landed * (0.9 if state.marks.get("visibility") else 1))


@pytest.mark.parametrize(("setup", "order"), DUELS.values(), ids=DUELS)
def test_against_an_unknown_defence_there_is_only_the_chance_of_each_total(setup, order):
    rules, state, ana = duel(*setup)
    (odds,) = declaration_odds(rules, state, ana, (order,), Onlooker.of(["ana"], ["a"]))
    (shown,) = declaration_odds(rules, state, ana, (order,), Onlooker.of(["ana"], ["a"], ["bor"]))
    assert (odds.success, odds.target) == (None, None)
    assert odds.reaching == shown.reaching and 0 < shown.success < 1


def test_a_battle_orders_odds_are_those_of_the_rolls_that_the_round_then_makes():
    rules, state = systems.load("d6").conflicts["battle"], armies.opening(side=12, units=3, lieutenants=0)
    compared = Counter()
    for number in range(8):
        for leader in rules.declarers(state) if state.phase == "orders" else ():
            orders = rules.likely_order(state, leader)[:1]
            odds = declaration_odds(rules, state, leader, orders, GM)
            still = replace(state, pieces=tuple(replace(p, marks=p.marks | {"order": ()}) for p in state.pieces))
            events = resolve(rules, still, Inputs({leader.id: orders}), KeyedDice(bytes([number]))).events
            rolls = [s.roll for event in events for s in event.rolls if s.address.split("/")[2] in ("order", "action")]
            for each, roll in zip(odds, rolls, strict=False):
                kept = sum(die.kept for die in roll.dice)
                assert (each.target, min(each.reaching)) == (roll.target, kept + sum_of(roll.modifiers))
                compared[bool(each.notes)] += 1
        inputs = Inputs({leader.id: rules.likely_order(state, leader) for leader in rules.declarers(state)})
        state = resolve(rules, state, inputs, KeyedDice(bytes([number]))).state
    assert compared[False] and compared[True]
