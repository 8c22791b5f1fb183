"""What must hold in every round of every system, tried on random play from each example's opening."""

from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from engine.dice import KeyedDice
from engine.rounds.audience import PUBLIC
from engine.rounds.events import Event, apply, net_changes, reversal, seen_by
from engine.rounds.loop import resolve
from engine.rounds.state import State
from engine.rulebook import all_rules
from engine.words import LANGUAGES
from tests.engine.random_play import EXAMPLES, opening, random_round

ROUNDS = 6


@pytest.fixture(scope="module", params=EXAMPLES, ids=lambda path: path.stem)
def rounds(request):
    rules, start = opening(request.param)
    played = []
    for seed in range(6):
        state, random = start, Random(seed)
        while state.round <= ROUNDS and not state.decided:
            dice = KeyedDice(f"{seed}/{state.round}".encode())
            inputs, resolution = random_round(rules, state, dice, random)
            played.append((rules, state, inputs, dice, resolution))
            state = resolution.state
    assert played
    return played


def test_the_order_of_declaring_makes_no_difference(rounds):
    for rules, state, inputs, dice, resolution in rounds:
        backwards = replace(inputs, declarations=dict(reversed(inputs.declarations.items())))
        assert resolve(rules, state, backwards, dice) == resolution


def test_the_events_alone_lead_to_the_next_state_and_back(rounds):
    for _, state, _, _, resolution in rounds:
        changes = net_changes(resolution.events)
        after = apply(state, changes)
        assert replace(after, round=state.round + 1) == resolution.state
        assert apply(after, reversal(changes)) == state


def test_states_and_events_survive_being_stored(rounds):
    for *_, resolution in rounds:
        stored = msgspec.json.encode((resolution.state, resolution.events))
        assert msgspec.json.decode(stored, type=tuple[State, tuple[Event, ...]]) == (
            resolution.state,
            resolution.events,
        )


def test_every_event_names_a_rule_and_reads_in_both_languages(rounds):
    known = all_rules()
    for *_, resolution in rounds:
        for event in (*resolution.events, *seen_by(resolution.events, PUBLIC)):
            assert event.rule in known or event.message.key == "round.bookkeeping"
            assert all(event.message.say(language) for language in LANGUAGES)


def test_onlookers_get_nobody_s_numbers(rounds):
    for *_, resolution in rounds:
        assert not any(event.changes or event.rolls for event in seen_by(resolution.events, PUBLIC))


def test_a_piece_that_stays_hidden_is_named_in_nothing_public(rounds):
    for _, state, _, _, resolution in rounds:
        named = {str(name) for e in seen_by(resolution.events, PUBLIC) for name in e.message.arguments.values()}
        assert not named & {p.name for p in state.pieces if p.hidden and resolution.state.piece(p.id).hidden}
