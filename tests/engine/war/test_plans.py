"""Battles that use tactics: one-message deployment, battle plans and turning points."""

from collections import Counter

import pytest
from msgspec.structs import replace

from engine.board import Square
from engine.contract.tactics import USES_TACTICS
from engine.dice import KeyedDice
from engine.forecast import forecast, percentile
from engine.rounds.declaring import declaration_problems
from engine.rounds.exchanges import Tempo, play_exchange
from engine.rounds.inputs import NO_ORDER, Inputs, Order
from engine.rounds.loop import resolve
from engine.rounds.tactics import choose_orders
from engine.systems.d6 import war
from tests.engine.war.armies import BATTLE, CATALOGUES, opening

FIELDS = [choice.value for choice in war.ready_field_choices()]
TRAINED = {"training": "trained", "endurance": 3}
FOOT = TRAINED | {"type": "infantry", "athletics": 3, "fighting": 3}
BOWS = TRAINED | {"type": "archers", "marksmanship": 4}
HORSE = TRAINED | {"type": "cavalry", "fighting": 4}
CREW = TRAINED | {"type": "engineers", "warfare": 4, "gear_medium_catapult": 1}
# Seven dice against a passive 8.
SCOUTS = {"type": "scouts", "training": "elite", "stealth": 7}
BESIEGERS = {"ram": FOOT | {"gear_ram": 1}, "ladders": FOOT | {"gear_ladders": 1}, "foot": FOOT, "bows": BOWS}


def with_tactics(state):
    return replace(state, marks=state.marks | {USES_TACTICS.key: True})


def muster(field, red, blue):
    """Red attacks from the south, with a lieutenant if it can have one. Units are sheets by id."""

    def army(side, units, lieutenants=(), **more):
        roster = tuple(war.RosterUnit(key, key, sheet) for key, sheet in units.items())
        return war.Army(side, side, war.Leader(side, side, {"warfare": 5}), roster, lieutenants, **more)

    aide = (war.Leader("aide", "aide", {"warfare": 3}),) if len(red) > 1 else ()
    armies = army("red", red, aide), army("blue", blue, at_home=True)
    return with_tactics(war.opening_state(BATTLE, war.ready_field(CATALOGUES, field, 24, 24), *armies))


def play(state, seed=0, plans=None, **declarations):
    for leader, orders in declarations.items():
        assert declaration_problems(BATTLE, state, state.piece(leader), orders) == []
    return resolve(BATTLE, state, Inputs(declarations, plans=plans or {}), KeyedDice(f"{seed}/{state.round}".encode()))


def deployment(state, leader, *more):
    return (*BATTLE.standing_order(state, state.piece(leader)), *more)


def told(resolution):
    return [event.message.key for event in resolution.events]


def orders_by_unit(state, side, inputs=None):
    chosen = choose_orders(BATTLE, state, inputs or Inputs())
    given = (order for key, each in chosen.items() if state.piece(key).side == side for order in each.orders)
    return {order.parameters["unit"]: order for order in given if order.action}


def test_one_message_deploys_and_fires_the_volley():
    result = play(muster("castle", BESIEGERS | {"crew": CREW}, {"guard": FOOT}))
    assert result.state.phase == war.ORDERS
    assert {"war.gate-damaged", "war.gate-breaks", "war.gate-holds"} & set(told(result))


def test_terms_bring_a_parley_and_the_volley_follows_their_refusal():
    state = muster("open_ground", {"crew": CREW}, {"guard": FOOT})
    state = play(state, red=deployment(state, "red", Order("offer", {"terms": "Go home."}))).state
    assert state.phase == war.PARLEY and [each.terms for each in war.offers(state)] == ["Go home."]
    assert play(state, blue=(Order("accept"),)).state.decided
    refused = play(state)
    assert refused.state.phase == war.ORDERS and {"war.engine-hits", "war.engine-misses"} & set(told(refused))


def test_an_offer_needs_its_terms():
    state = muster("open_ground", {"crew": CREW}, {"guard": FOOT})
    (found,) = declaration_problems(BATTLE, state, state.piece("red"), deployment(state, "red", Order("offer")))
    assert found.field == "2.terms"


@pytest.mark.parametrize(
    ("aim", "struck"),
    [
        ({"at": "type:archers"}, "bows"),
        ({"square": "2,1"}, "bows"),
        ({"at": "type:scouts"}, "guard"),
        ({"square": "21,5"}, "guard"),
    ],
)
def test_an_aim_at_what_is_not_in_sight_falls_on_the_nearest_foe(aim, struck):
    state = muster("open_ground", {"crew": CREW}, {"guard": FOOT, "bows": BOWS, "scouts": SCOUTS})
    places = [Order("place", {"square": at, "hide": at == "21,5"}) for at in ("12,6", "2,1", "21,5")]
    result = play(state, red=deployment(state, "red", NO_ORDER, Order("aim", aim)), blue=(*places, Order("ride")))
    assert result.state.piece("scouts").hidden
    shots = [e.message.arguments["target"] for e in result.events if e.message.key.startswith("war.engine-")]
    assert shots == [struck]


def test_a_hidden_unit_s_first_order_does_not_give_it_away():
    state = muster("open_ground", {"foot": FOOT}, {"scouts": SCOUTS})
    state = play(state, blue=(Order("place", {"square": "21,5", "hide": True}), Order("ride"))).state
    assert play(state, plans={"red": {"tactic": "hold"}, "blue": {"tactic": "plain"}}).state.piece("scouts").hidden


def test_leaders_and_engines_deploy_behind_the_front_rank():
    state = play(muster("castle", BESIEGERS | {"crew": CREW}, {"guard": FOOT})).state
    front = state.piece("ram").square.y
    assert state.piece("ladders").square.y == front < state.piece("bows").square.y < state.piece("crew").square.y
    assert all(state.piece(state.piece(leader).marks["unit"]).square.y > front for leader in ("red", "aide"))


def test_rams_go_for_the_gate_and_ladders_for_the_wall():
    state, tried = play(muster("castle", BESIEGERS, {"guard": FOOT})).state, set()
    for _ in range(4):
        tried |= {(unit, order.action) for unit, order in orders_by_unit(state, "red").items()}
        state = play(state).state
    assert {pair for pair in tried if pair[1] in ("batter", "scale")} == {("ram", "batter"), ("ladders", "scale")}


def test_a_garrison_goes_to_meet_ladders_at_the_wall_and_repels_them():
    state = play(muster("castle", {"ladders": BESIEGERS["ladders"]}, {"guard": FOOT})).state
    ladders, given = state.piece("ladders"), []
    state = state.with_piece(replace(ladders, marks=ladders.marks | {"square": "9,9"}))
    for _ in range(2):
        given.append(orders_by_unit(state, "blue")["guard"])
        state = play(state, plans={"red": {"tactic": "plain"}}).state
    assert [(order.action, order.parameters.get("square")) for order in given] == [("move", "9,7"), ("repel", None)]


@pytest.mark.parametrize(("field", "plans"), [("castle", ["storm", "hold"]), ("open_ground", ["advance", "advance"])])
def test_the_usual_plan_goes_by_who_has_walls(field, plans):
    state = muster(field, {"foot": FOOT}, {"guard": FOOT})
    assert [BATTLE.usual_tactic(state, state.piece(side)) for side in ("red", "blue")] == plans
    assert BATTLE.usual_tactic(opening(field), opening(field).piece("red-0")) == "plain"


def test_a_lieutenant_follows_the_plan_sent_this_round_and_repeats_no_order():
    state = play(muster("open_ground", {f"foot{n}": FOOT for n in range(6)}, {"guard": FOOT})).state
    own = tuple(Order("defend", {"unit": f"foot{n}"}) for n in range(5))
    chosen = choose_orders(BATTLE, state, Inputs({"red": own}, plans={"red": {"tactic": "withdraw"}}))
    assert chosen["red"].orders == own
    assert chosen["aide"].orders == (Order("retreat", {"unit": "foot5"}),)


def test_the_plan_leaves_a_leader_s_own_order_standing():
    state = play(muster("river_crossing", {"guard": FOOT, "horse": HORSE}, {"foe": FOOT})).state
    assert "horse" in orders_by_unit(state, "red")
    state = play(state, plans={"blue": {"tactic": "hold"}}, red=(Order("defend", {"unit": "horse"}),)).state
    assert "horse" not in orders_by_unit(state, "red")


def test_a_beaten_army_gives_up_unless_its_commander_fights_on():
    state = play(muster("river_crossing", {"a": FOOT, "b": FOOT, "c": FOOT}, {"x": FOOT, "y": FOOT})).state
    for lost in (state.piece("b"), state.piece("c")):
        state = state.with_piece(replace(lost, marks={"morale": "destroyed"}))
    assert play(state).state.marks["winner"] == "blue"
    state = play(state, plans={"blue": {"tactic": "hold"}}, red=(Order("defend", {"unit": "a"}),)).state
    assert not play(state).state.decided


def test_a_stall_ends_an_exchange_whatever_a_hidden_unit_does():
    state = muster("open_ground", {"foot": FOOT}, {"scouts": SCOUTS})
    state = play(state, blue=(Order("place", {"square": "21,5", "hide": True}), Order("ride"))).state
    plans = {"red": {"tactic": "hold"}, "blue": {"tactic": "hold"}}
    for orders in ((), (Order("move", {"unit": "scouts", "square": "22,6"}),)):
        inputs = [Inputs({"blue": orders}, plans=plans)]
        exchange = play_exchange(BATTLE, state, inputs, lambda n: KeyedDice(bytes([n])), {"red", "foot"}, Tempo(3))
        assert exchange.state.piece("scouts").hidden
        assert exchange.state.piece("scouts").square == (Square(22, 6) if orders else Square(21, 5))
        assert (len(exchange.rounds), exchange.stop.reason) == (3, "war.stop-stalled")


def test_an_army_marches_without_a_stop_until_first_contact():
    sturdy = FOOT | {"endurance": 7, "gear_mantlet": 1}
    state = play(muster("open_ground", {"foot": sturdy}, {"guard": sturdy})).state
    inputs = [Inputs(plans={"blue": {"tactic": "hold"}})]
    exchange = play_exchange(BATTLE, state, inputs, lambda n: KeyedDice(bytes([n])), {"red", "foot"}, Tempo(3))
    assert len(exchange.rounds) > 1 and exchange.stop.reason == "war.stop-contact"


def test_an_army_seeks_out_an_enemy_that_is_all_hidden():
    state = muster("open_ground", {"foot": FOOT, "horse": HORSE}, {"scouts": SCOUTS})
    state = play(state, blue=(Order("place", {"square": "21,5", "hide": True}), Order("ride"))).state
    for _ in range(8):
        state = play(state, plans={"blue": {"tactic": "plain"}}).state
    assert not state.piece("scouts").hidden


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("plan", war.PLANS)
def test_every_plan_gives_legal_orders_that_owe_nothing_to_the_enemy_s_secrets(field, plan):
    state, plans = with_tactics(opening(field)), {"red-0": {"tactic": plan}}
    while state.round < 9 and not state.decided:
        chosen = choose_orders(BATTLE, state, Inputs(plans=plans))
        for leader in BATTLE.declarers(state):
            assert declaration_problems(BATTLE, state, leader, chosen[leader.id].orders) == []
        ordered = Counter(o.parameters.get("unit") for each in chosen.values() for o in each.orders)
        assert state.phase != war.ORDERS or max(ordered.values(), default=0) <= 1 or None in ordered
        blind = choose_orders(BATTLE, war.seen_by_side(CATALOGUES, state, "red"), Inputs(plans=plans))
        assert all(blind[key].orders == each.orders for key, each in chosen.items() if key.startswith("red"))
        state = play(state, plan, plans).state


@pytest.mark.parametrize("field", FIELDS)
def test_two_armies_left_to_their_plans_finish_in_a_few_exchanges(field):
    red = BESIEGERS | {"crew": CREW} if field == "castle" else {"a": FOOT, "b": FOOT, "c": BOWS, "d": HORSE}
    state = muster(field, red, {"w": FOOT, "x": FOOT, "y": BOWS, "z": BOWS})
    tally = forecast(BATTLE, state, range(10), ["red", "aide", *red])
    assert not tally.unfinished and 3 <= percentile(tally.exchanges, 50) <= 7
