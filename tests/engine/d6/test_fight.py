from pathlib import Path
from random import Random

from msgspec.structs import replace

from engine.dice import KeyedDice
from engine.rounds.audience import PUBLIC
from engine.rounds.declaring import complete, offer
from engine.rounds.events import seen_by
from engine.rounds.inputs import Inputs, Order, Ruling
from engine.rounds.loop import resolve
from tests.engine.random_play import opening, random_round

EXAMPLES = Path(__file__).parents[3] / "examples"
DICE = KeyedDice(b"d6")


def duel(**aldara):
    rules, state = opening(EXAMPLES / "d6-duel.toml")
    piece = state.piece("aldara")
    return rules, state.with_piece(replace(piece, sheet=piece.sheet | aldara))


def test_the_question_lists_each_useful_answer_with_what_it_leaves():
    rules, state = duel(order_harm="ask", health=6)
    question = resolve(rules, state, Inputs(rulings=(Ruling("aldara", "start", 7),)), DICE).question
    assert question.piece == "aldara"
    assert [choice.label.en for choice in question.choices] == [
        "Take all the damage. That means defeat",
        "Take an injury (−1 to rolls). Health left: 3",
        "Take 2 injuries (−2 to rolls). Health left: 6",
        "Take a wound (−1D). Health left: 6",
    ]


def test_injuries_that_would_still_end_in_defeat_are_not_offered():
    rules, state = duel(order_harm="ask", health=3)
    question = resolve(rules, state, Inputs(rulings=(Ruling("aldara", "start", 40),)), DICE).question
    assert [choice.value for choice in question.choices] == ["take", "wound"]


def test_nobody_is_asked_who_has_no_choice():
    rules, state = duel(order_harm="ask", injuries=4, wounds=3)
    assert resolve(rules, state, Inputs(rulings=(Ruling("aldara", "start", 7),)), DICE).question is None


def test_the_form_shows_the_pool_that_both_actions_come_to():
    rules, state = duel(injuries=1)
    piece = state.piece("aldara")
    orders = complete(rules, state, piece, (Order("aim"), Order("cautious_attack")))
    assert [said.en for said in rules.remarks(state, piece, orders)] == [
        "Against Brand: 5D+4B-2D-1, damage 5 per degree."
    ]
    assert [said.en for said in rules.remarks(state, piece, orders[:1])] == ["You have a minor action left."]


def test_what_cannot_be_done_now_is_not_offered():
    rules, state = duel()
    offered = {action.key for action in offer(rules, state, state.piece("aldara"))[0].actions}
    assert "attack" in offered
    assert not offered & {"assist", "approach", "reload", "stand", "catch_breath", "divided_attack"}


def test_choosing_another_action_brings_the_same_dice():
    rules, state = duel(agility=7)
    firsts = set()
    for action in ("attack", "reckless_attack", "dodge"):
        events = resolve(rules, state, Inputs({"aldara": (Order(action),)}), DICE).events
        [roll] = (shown.roll for e in events for shown in e.rolls if shown.address == "aldara/aldara/action/1")
        firsts.add(tuple(die.face for die in roll.dice[:7]))
    assert len(firsts) == 1


def test_the_only_number_that_onlookers_read_is_a_distance_walked():
    rules, start = opening(EXAMPLES / "d6-ford.toml")
    numbers = set()
    for seed in range(8):
        state, random = start, Random(seed)
        for _ in range(5):
            resolution = random_round(rules, state, KeyedDice(random.randbytes(8)), random)[1]
            said = (event.message.arguments for event in seen_by(resolution.events, PUBLIC))
            numbers |= {name for arguments in said for name, value in arguments.items() if isinstance(value, int)}
            state = resolution.state
    assert numbers == {"metres"}
