"""Armies and whole battles for the tests."""

from engine.dice import KeyedDice
from engine.rounds.declaring import declaration_problems, offer
from engine.rounds.inputs import NO_ORDER, Inputs, Order
from engine.rounds.loop import resolve
from engine.systems.d6 import war
from tests.engine.random_play import random_value

BATTLE = war.Battle({})
CATALOGUES = BATTLE.catalogues
SHEETS = (
    {"type": "infantry", "fighting": 4, "athletics": 4, "gear_ladders": 1},
    {"type": "archers", "marksmanship": 4, "gear_boiling_oil": 2},
    {"type": "cavalry", "fighting": 4},
    {"type": "guerrillas", "stealth": 5, "marksmanship": 3},
    {"type": "engineers", "warfare": 4, "gear_trebuchet": 1, "gear_scorpion": 1, "gear_boiling_water": 1},
    {"type": "scouts", "stealth": 5, "endurance": 3},
    {"type": "infantry", "endurance": 4, "gear_siege_tower": 1},
    {"type": "raiders", "endurance": 4, "gear_ram": 1, "gear_mantlet": 1},
)


def said(problems):
    """Return the problems in English, having checked that each also has Spanish."""
    assert all(problem.message.say("es") for problem in problems)
    return [problem.message.say("en") for problem in problems]


def army(side, units=8, lieutenants=2, **more):
    roster = tuple(
        war.RosterUnit(f"{side}-unit-{n}.", f"{side} Troop {n}.", SHEETS[n % len(SHEETS)] | {"training": "elite"})
        for n in range(units)
    )
    first, *rest = (war.Leader(f"{side}-{n}", f"{side} Leader {n}", {"warfare": 5}) for n in range(lieutenants + 1))
    return war.Army(side, side.title(), first, roster, tuple(rest), **more)


def opening(field="open_ground", side=20, units=8, lieutenants=2):
    ground = war.ready_field(CATALOGUES, field, side, side)
    armies = army("red", units, lieutenants), army("blue", units, lieutenants, at_home=True, dug_in=True)
    assert war.opening_problems(BATTLE, ground, *armies) == []
    return war.opening_state(BATTLE, ground, *armies)


def eager_declaration(state, leader, random):
    """Legal orders, tried slot by slot, that hide where they can and never end the battle by choice."""
    slots = offer(BATTLE, state, leader)
    orders = list(BATTLE.standing_order(state, leader)) or [NO_ORDER] * len(slots)
    cover = [square for square, kind in state.board.terrain.items() if CATALOGUES.terrain[kind].cover]
    for index, slot in enumerate(slots):
        actions = [action for action in slot.actions if action.key not in ("give_up", "accept", "surrender")]
        for action in random.choices(actions, k=5) if actions else ():
            parameters = {field.key: random_value(field, state, random) for field in action.fields}
            if action.key == "place" and random.random() < 0.5:
                parameters = {"square": random.choice(cover), "hide": True}
            elif action.key in ("scale", "bombard"):
                parameters["square"] = ""
            tried = (*orders[:index], Order(action.key, parameters), *orders[index + 1 :])
            if not declaration_problems(BATTLE, state, leader, tried):
                orders = list(tried)
                break
    return tuple(orders)


def random_battle(state, random, rounds):
    """Each round's state, inputs and resolution."""
    while state.round <= rounds and not state.decided:
        inputs = Inputs({leader.id: eager_declaration(state, leader, random) for leader in BATTLE.declarers(state)})
        resolution = resolve(BATTLE, state, inputs, KeyedDice(random.randbytes(8)))
        yield state, inputs, resolution
        state = resolution.state
