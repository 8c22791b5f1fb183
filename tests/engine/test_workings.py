"""The sums between a roll and what it does: how they read, and who sees how much of them."""

from pathlib import Path

import msgspec
import pytest

from engine import systems
from engine.contract.downtime import Plan
from engine.contract.system import FIGHT
from engine.dice import KeyedDice
from engine.rounds.audience import PUBLIC, Onlooker, knows_numbers_of
from engine.rounds.events import Event, seen_by
from engine.rounds.inputs import Inputs, Order, Override
from engine.rounds.loop import resolve
from engine.rounds.state import Piece, State
from engine.rounds.workings import Sum, Working
from engine.scenarios import play_scenario, read_scenario
from engine.words import Text, message
from tests.engine.accounting import readers_of, unexplained, wrong_workings
from tests.engine.random_play import EXAMPLES

CASES = sorted((Path(__file__).parent / "cases").glob("*/*.toml"))
DICE = KeyedDice(b"workings")
A, B, C = map(Text.plain, "abc")
ANA, BOB = Onlooker.of(["ana"]), Onlooker.of(["bob"])


def working(steps):
    return Working(Text.plain("Sum"), steps.terms, steps.total, knows_numbers_of("bob"))


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        (Sum.of(3, A), "3 (a)"),
        (Sum.of(10, A).times(2, B).minus(1, C), "10 (a) × 2 (b) − 1 (c) = 19"),
        (Sum.of(3, A).plus(2, B).times(2, C), "3 (a) + 2 (b) = 5; 5 × 2 (c) = 10"),
        (Sum.of(3, A).minus(5, B).at_least(1), "3 (a) − 5 (b) = −2, raised to 1 (minimum)"),
        (Sum.of(3, A).times(1, B).at_least(1).at_most(3), "3 (a)"),
        (Sum.of(0, A).at_least(1).times(2, B), "0 (a), raised to 1 (minimum); 1 × 2 (b) = 2"),
        (Sum.of(3, A).percent(150, B).times(2, C), "3 (a) × 150 % (b), rounded down = 4; 4 × 2 (c) = 8"),
    ],
)
def test_a_sum_is_true_as_written(steps, said):
    assert working(steps).say("en") == f"Sum: {said}"


def test_blows_that_are_all_stopped_look_alike_to_whoever_stopped_them():
    def stopped(blow):
        steps = Sum.of(blow, A, audience=knows_numbers_of("ana")).minus(5, B).at_least(0)
        return working(steps).seen_by(BOB)

    assert stopped(2) == stopped(5)
    assert stopped(5).say("es") == "Sum: una cifra que no ves − 5 (b), sin bajar de 0 (mínimo); queda en 0"


def test_a_limit_is_not_told_twice():
    steps = Sum.of(9, A, audience=knows_numbers_of("ana")).at_most(0, B).at_least(0)
    assert (
        working(steps).seen_by(BOB).say("en") == "Sum: a figure hidden from you, but no more than 0 (b); it comes to 0"
    )


def test_an_event_without_workings_is_stored_as_it_always_was():
    assert b"workings" not in msgspec.json.encode(Event("", message("round.bookkeeping")))


def critical_punch(**bob):
    """Play a round of D10 in which Ana lands a critical on Bob, with 2 on the die and a Vigor of 6."""
    system = systems.load("d10")
    sheets = {"ana": {"vigor": 6, "constitution": 3, "life": 30}, "bob": {"life": 30} | bob}
    state = State(tuple(Piece(key, key.title(), key, system.sheets.filled(sheet)) for key, sheet in sheets.items()))
    orders = {"ana": (Order("attack", {"target": "bob", "weapon": "unarmed"}),), "bob": (Order("hold"),)}
    overrides = (Override("ana/ana/action/1", outcome="critical"), Override("ana/ana/effect/1", faces={0: 2}))
    return resolve(system.conflicts[FIGHT], state, Inputs(orders, overrides=overrides), DICE).events


def hit_as_read(events, reader):
    hit = next(event for event in seen_by(events, reader) if event.rule == "d10.critical")
    return [each.say("en") for each in hit.workings]


def test_each_side_of_a_hit_reads_its_own_half():
    events = critical_punch(constitution=3)
    assert hit_as_read(events, ANA) == [
        "Force of the blow: 8 (rolled) × 2 (critical) = 16",
        "Damage to Bob: 16 (blow), then figures hidden from you",
    ]
    assert hit_as_read(events, BOB) == ["Damage to Bob: 16 (blow) − 3 (Constitution) = 13"]
    assert hit_as_read(events, PUBLIC) == []


def test_what_an_attacker_reads_of_a_hit_does_not_depend_on_the_target():
    armoured = critical_punch(constitution=4, armour_level=1, armours=({"item": "light_armour", "ready": True},))
    assert hit_as_read(critical_punch(constitution=0), ANA) == hit_as_read(armoured, ANA)
    assert hit_as_read(armoured, BOB)[-1].count("−") == 2


def test_a_long_rest_is_one_sum():
    system = systems.load("d10")
    party = State((Piece("ana", "Ana", "", system.sheets.filled({"constitution": 2, "life": 5})),))
    events = system.downtime.pass_time(party, Plan({"days": 5}, {"ana": {"activity": "care"}}), DICE).events
    assert [each.say("en") for event in events for each in event.workings] == [
        "Life regained: 2 (Constitution) × 2 (medical care) × 5 (days) = 20, lowered to 15 (all that was needed)"
    ]


@pytest.mark.parametrize("path", [*CASES, *EXAMPLES], ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_figure_in_the_rules_cases_is_accounted_for(path):
    """Between them the cases reach every rule, which random play does not."""
    played = play_scenario(read_scenario(path.read_bytes()))
    for step in played.steps:
        for reader in readers_of(played.state):
            assert wrong_workings(step.events, reader) + unexplained(step.events, reader) == []
