"""Setting a battle up, and what the board asks."""

from itertools import pairwise
from random import Random

import pytest
from msgspec.structs import replace

from engine.board import Board, Square
from engine.dice import KeyedDice
from engine.rounds.inputs import Inputs, Order
from engine.rounds.loop import conclude, resolve
from engine.rounds.state import State
from engine.systems.d6 import war
from engine.systems.d6.war.routes import Routes
from tests.engine.war.armies import BATTLE, CATALOGUES, army, opening, said


def play(state, **declarations):
    inputs = Inputs({leader.replace("_", "-"): orders for leader, orders in declarations.items()})
    return resolve(BATTLE, state, inputs, KeyedDice(b"test")).state


def first_round(field="open_ground"):
    return play(play(opening(field, side=30, units=3, lieutenants=1)))


def test_a_battle_that_cannot_start_says_why():
    field, red, blue = war.ready_field(CATALOGUES, "castle"), army("red"), army("blue")
    fleet = replace(red, units=(*red.units, war.RosterUnit("fleet", "The fleet", {"type": "warships"})))
    for setup, reason in (
        (
            (field, army("red", units=5, lieutenants=3), blue),
            "Red can have one lieutenant for every two units: 2 at most.",
        ),
        ((field, fleet, blue), "The fleet has nowhere to stand in its deployment zone."),
        ((field, red, replace(blue, commander=red.commander)), "red Leader 0 cannot be in the battle twice."),
        (
            (replace(field, attacker=replace(field.defender, edge="west")), red, blue),
            "The deployment zones cannot overlap.",
        ),
    ):
        assert said(war.opening_problems(BATTLE, *setup)) == [reason]


def test_a_castle_is_filled_first_but_not_overfilled():
    state = play(opening("castle"))
    inside = war.Ground(CATALOGUES, state).forts[0].area
    assert sum(inside.holds(piece.square) for piece in state.pieces if piece.square) == 5


def test_rounds_are_numbered_from_the_first_orders():
    state, titles = opening(), []
    for _ in range(5):
        titles.append(BATTLE.round_title(state).en)
        state = play(state)
    assert titles == ["Deployment", "Parley", "Opening volley", "Round 1", "Round 2"]
    assert conclude(BATTLE, state).state.phase == "over"


def test_remarks_give_each_order_s_difficulty():
    state = first_round()
    orders = tuple(Order(action, {"unit": "red-unit-1."}) for action in ("defend", "brace"))
    assert [remark.en for remark in BATTLE.remarks(state, state.piece("red-0"), orders)] == [
        "red Troop 1., “Defend”: difficulty 3.",
        "red Troop 1., “Set for charge”: difficulty 9.",
    ]


def test_a_unit_arrives_wherever_its_reach_says_it_can():
    state = first_round()
    reach = war.reach(BATTLE, state, "red-unit-0.")
    assert "attack" not in reach.difficulties and war.reach(BATTLE, state, "red-unit-1.").targets["attack"]
    beyond_the_hills = [square for square in reach.run if square.y < 10]
    assert beyond_the_hills
    for square in beyond_the_hills:
        after = play(state, red_0=(Order("run", {"unit": "red-unit-0.", "square": str(square)}),))
        assert after.piece("red-unit-0.").square == square


def test_a_standing_order_reads_as_words():
    state = play(first_round(), red_0=(Order("move", {"unit": "red-unit-0.", "square": "1,30"}),))
    assert war.standing_order_in_words(BATTLE, state, state.piece("red-unit-0.")).es == "Avanzar hasta 1,30"


@pytest.mark.parametrize("seed", range(20))
def test_a_route_is_walkable_and_gets_as_near_as_any_can(seed):
    random = Random(seed)
    squares = [Square(x, y) for x in range(1, 13) for y in range(1, 10)]
    start, goal, *walls = random.sample(squares, 45)
    routes = Routes(war.Ground(CATALOGUES, State(board=Board(12, 9, 10, {str(wall): "wall" for wall in walls}))))
    steps, frontier = {start: 0}, [start]
    for at in frontier:
        for near in routes.ground.board.around(at):
            if near not in steps and routes.can_step(at, near, "foot", ()):
                steps[near] = steps[at] + 1
                frontier.append(near)
    path = [start, *routes.find(start, war.Area(goal, goal), "foot", ())]
    assert all(routes.can_step(*step, "foot", ()) for step in pairwise(path))
    assert (path[-1].steps_to(goal), len(path) - 1) == min((at.steps_to(goal), taken) for at, taken in steps.items())


def test_a_forecast_has_an_idle_crew_fire_its_engines():
    state = play(opening("castle", side=30, units=5, lieutenants=0))
    state = replace(state, marks=state.marks | {"phase": war.ORDERS})
    assert "bombard" in [order.action for order in BATTLE.likely_order(state, state.piece("red-0"))]


@pytest.mark.parametrize(("hidden", "phase"), [(False, war.VOLLEY), (True, war.ORDERS)])
def test_there_is_an_opening_volley_only_if_an_engine_is_in_sight(hidden, phase):
    state = play(opening(units=5))
    for crew in (state.piece("red-unit-4."), state.piece("blue-unit-4.")):
        state = state.with_piece(replace(crew, marks=crew.marks | {"hidden": hidden}))
    after = play(state)
    assert after.phase == phase and after.piece("red-unit-4.").hidden == hidden
    assert BATTLE.round_title(after).en == ("Round 1" if hidden else "Opening volley")


def test_a_pour_starts_with_what_the_unit_has():
    archers = first_round().piece("red-unit-1.")
    assert war.likeliest_order(BATTLE, archers, "pour", ["foe"]).parameters["liquid"] == "boiling_oil"


def test_a_tap_on_ones_own_gate_opens_it():
    state = first_round("castle")
    gate = next(Square.read(at) for at, kind in state.board.terrain.items() if kind == "gate")
    porter = next(p for p in state.pieces if p.side == "blue" and p.square and p.square.steps_to(gate) == 1)
    assert war.order_toward(BATTLE, state, porter.id, gate).action == "open_gate"


def test_a_crew_that_is_reloading_is_not_sent_to_charge():
    state = play(opening(units=5))
    crew = state.piece("red-unit-4.")
    state = replace(
        state.with_piece(replace(crew, marks=crew.marks | {"loaded_in": 9})), marks=state.marks | {"phase": "orders"}
    )
    assert war.order_toward(BATTLE, state, crew.id, state.piece("blue-unit-0.").square).action == "bombard"
