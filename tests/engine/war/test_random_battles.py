"""What must hold in every battle, tried on seeded random play over each ready field."""

from collections import Counter
from random import Random

import msgspec
import pytest

from engine.board import Square
from engine.dice import KeyedDice
from engine.rounds.audience import Onlooker
from engine.rounds.declaring import declaration_problems, known_to, offer
from engine.rounds.events import apply, net_changes, reversal, seen_by
from engine.rulebook import all_rules
from engine.systems.d6 import war
from tests.engine.war.armies import BATTLE, CATALOGUES, eager_declaration, opening, random_battle

SIDES = ("red", "blue")


@pytest.fixture(scope="module", params=[choice.value for choice in war.ready_field_choices()])
def rounds(request):
    return [played for seed in range(3) for played in random_battle(opening(request.param), Random(seed), rounds=14)]


def reader(state, side):
    return Onlooker.of([piece.id for piece in state.pieces if piece.side == side], [side])


def test_the_battles_see_hiding_and_killing(rounds):
    told = {event.message.key for *_, resolution in rounds for event in resolution.events}
    assert {"war.hides", "war.appears", "war.is-destroyed", "war.engine-hits"} <= told


def test_each_unit_has_a_square_of_its_own_on_ground_that_bears_it(rounds):
    for *_, resolution in rounds:
        squares = [piece.square for piece in resolution.state.pieces if piece.square]
        ground = war.Ground(CATALOGUES, resolution.state)
        assert len(squares) == len(set(squares))
        assert all(ground.admits(square, "foot") for square in squares)


def test_nobody_rolls_or_moves_after_their_end(rounds):
    for state, _, resolution in rounds:
        for event in resolution.events:
            ended = {piece.id for piece in state.pieces if not BATTLE.is_active(piece)}
            assert not ended & {shown.address.split("/")[1] for shown in event.rolls}
            assert not ended & {change.piece for change in event.changes}
            state = apply(state, event.changes)


def test_a_unit_moves_once_and_attacks_once_a_round(rounds):
    for *_, resolution in rounds:
        drawn = [event for event in resolution.events if event.arrow]
        moves = [event for event in drawn if event.arrow.kind == "move"]
        blows = [event for event in drawn if event.message.key.startswith(("war.strikes", "war.shoots", "war.pours"))]
        for deeds in (moves, blows):
            assert set(Counter(event.message.arguments["unit"] for event in deeds).values()) <= {1}


def test_events_read_in_both_languages_and_can_be_undone(rounds):
    known = all_rules()
    for state, _, resolution in rounds:
        assert apply(resolution.state, reversal(net_changes(resolution.events))).pieces == state.pieces
        for event in (*resolution.events, *seen_by(resolution.events, reader(state, "red"))):
            assert event.rule in known or event.message.key == "round.bookkeeping"
            assert event.message.say("en") and event.message.say("es")


@pytest.mark.parametrize("side", SIDES)
def test_a_side_reads_nothing_of_the_other_s_orders_rolls_or_hidden_units(rounds, side):
    for state, _, resolution in rounds:
        theirs, onlooker = {piece.name for piece in state.pieces if piece.side != side}, reader(state, side)
        for event in resolution.events:
            state = apply(state, event.changes)
            hidden = [piece for piece in state.pieces if piece.hidden and piece.side != side]
            for seen in seen_by([event], onlooker):
                written = msgspec.json.encode(seen).decode()
                assert not any(piece.name in written or piece.id in written for piece in hidden)
                assert not (seen.arrow and Square.read(seen.arrow.end) in {piece.square for piece in hidden})
                assert not theirs & {*(shown.roller for shown in seen.rolls), *(c.owner for c in seen.changes)}
                if seen.message.key.startswith(("war.order-", "war.rides-with", "war.tries", "war.defends")):
                    assert not theirs & set(seen.message.arguments.values())


def test_forms_refusals_and_remarks_owe_nothing_to_the_other_side_s_secrets(rounds):
    random = Random(0)
    for state, *_ in rounds[::3]:
        for leader in BATTLE.declarers(state):
            bare = war.seen_by_side(CATALOGUES, state, leader.side)
            assert offer(BATTLE, state, leader) == offer(BATTLE, bare, leader)
            orders = eager_declaration(bare, leader, random)
            assert declaration_problems(BATTLE, state, leader, orders) == []
            known = known_to(BATTLE, state, leader)
            assert list(BATTLE.remarks(known, leader, orders)) == list(BATTLE.remarks(bare, leader, orders))


@pytest.mark.parametrize("side", SIDES)
def test_a_side_s_view_holds_no_secret_of_the_other(rounds, side):
    for state, *_ in rounds:
        for piece in war.seen_by_side(CATALOGUES, state, side).pieces:
            if piece.side != side:
                assert not state.piece(piece.id).hidden
                assert not piece.commander or state.phase != "deployment"
                assert not piece.marks.keys() & {"order", "unit", "health", "guard"}


def test_the_board_can_describe_every_unit(rounds):
    for state, *_ in rounds[::7]:
        for unit in (piece for piece in state.pieces if piece.commander):
            reach = war.reach(BATTLE, state, unit.id)
            assert all(square.steps_to(unit.square) * 10 <= BATTLE.stride(state, unit) for square in reach.move)
            standing = war.standing_order_in_words(BATTLE, state, unit)
            assert (standing is None or standing.es) and BATTLE.vitals(unit).state.es


def test_any_position_has_an_aftermath_that_can_be_stored_and_settled(rounds):
    for *_, resolution in rounds[::5]:
        state = resolution.state
        roster = {
            s: [war.RosterUnit(p.id, p.name, p.sheet) for p in state.pieces if p.commander and p.side == s]
            for s in SIDES
        }
        houses = {side: war.House({"power": 20}, units=tuple(roster[side])) for side in SIDES}
        aftermath = war.work_out_aftermath(CATALOGUES, state, houses, war.Stakes(winner="red"), KeyedDice(b"after"))
        assert msgspec.json.decode(msgspec.json.encode(aftermath), type=war.Aftermath) == aftermath
        for side, house in war.settle(aftermath, houses).items():
            assert min(house.resources.values()) >= 0
            assert {unit.id for unit in house.units} == {f.unit for f in aftermath.shares[side].fates if not f.lost}
