"""Houses, setting a battle up, and what the board asks."""

from itertools import pairwise
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from engine import systems
from engine.board import Board, Square
from engine.dice import KeyedDice
from engine.rounds.inputs import Inputs, Order
from engine.rounds.loop import conclude, resolve
from engine.rounds.state import State
from engine.systems.d6 import war
from engine.systems.d6.war.routes import Routes
from tests.engine.war.armies import BATTLE, CATALOGUES, army, opening

HOUSE = war.House({"power": 12, "wealth": 6, "defence": 25, "lands": 5})
SWORDS = war.RosterUnit("swords", "Free swords", {"type": "mercenaries", "training": "trained"})


def said(problems):
    assert all(problem.message.say("es") for problem in problems)
    return [problem.message.say("en") for problem in problems]


def play(state, **declarations):
    inputs = Inputs({leader.replace("_", "-"): orders for leader, orders in declarations.items()})
    return resolve(BATTLE, state, inputs, KeyedDice(b"test")).state


def first_round(field="open_ground"):
    return play(play(opening(field, side=30, units=3, lieutenants=1)))


def test_training_a_unit_costs_the_difference():
    house = war.save_unit(CATALOGUES, HOUSE, SWORDS).house
    deal = war.save_unit(CATALOGUES, house, replace(SWORDS, sheet=SWORDS.sheet | {"training": "veteran"}))
    assert deal.paid == {"wealth": 3}
    assert deal.house.amount("wealth") == 0
    assert war.unspent(CATALOGUES, deal.house)["power"] == 6


@pytest.mark.parametrize("change", [{"training": "green"}, {"type": "cavalry"}, {"earned_ranks": 3}, {"training": "x"}])
def test_a_refused_change_leaves_the_house_as_it_was(change):
    house = war.save_unit(CATALOGUES, HOUSE, SWORDS).house
    deal = war.save_unit(CATALOGUES, house, replace(SWORDS, sheet=SWORDS.sheet | change))
    assert said(deal.problems) and deal.house == house


def test_gear_is_paid_in_halves_until_the_wealth_runs_out():
    stocked = replace(SWORDS, sheet=SWORDS.sheet | {"gear_boiling_water": 5})
    house = war.save_unit(CATALOGUES, HOUSE, stocked).house
    refusal = war.save_unit(CATALOGUES, house, replace(stocked, sheet=stocked.sheet | {"gear_mantlet": 1})).problems
    assert said(refusal) == ["That takes 1 Wealth, and the house has ½ to spare."]
    assert msgspec.json.decode(msgspec.json.encode(house), type=war.House) == house


@pytest.mark.parametrize("amount", [-1, 2.25, float("nan"), float("inf")])
def test_a_resource_is_a_whole_number_or_a_half(amount):
    assert [problem.field for problem in war.set_resources(HOUSE, {"law": amount, "lands": 2.5}).problems] == ["law"]


def test_forts_and_domains_need_resources_to_spare():
    house = war.add_fort(CATALOGUES, HOUSE, war.Holding("hall", "The hall", "hall")).house
    assert said(war.add_fort(CATALOGUES, house, war.Holding("tower", "The tower", "tower")).problems) == [
        "That takes 10 Defence, and the house has 5 to spare."
    ]
    assert war.add_domain(CATALOGUES, house, war.Domain("vale", "The vale", 6)).problems
    house = war.add_domain(CATALOGUES, house, war.Domain("vale", "The vale", 5, garrison_months=3)).house
    assert war.months_pass(house, 2).domains[0].garrison_months == 1


def test_the_gm_s_own_unit_type_can_be_raised():
    row = {"key": "camels", "name_en": "Camels", "power": 4, "moves": "horse"}
    assert systems.discover()["d6"].house_rule_problems({"unit_types": (row,)}) == []
    review = war.Battle({"unit_types": (row,)}).unit_sheets.review({"type": "camels"})
    assert {figure.key: figure.value for figure in review.derived}.items() >= {"power": 5, "movement": 80}.items()
    assert said(systems.discover()["d6"].house_rule_problems({"unit_types": ()})) == ["Keep at least one unit type."]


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
