"""Random legal declarations for any system, made from its own description of what can be declared."""

from pathlib import Path

from msgspec.structs import replace

from engine import systems
from engine.rounds.declaring import declaration_problems, offer
from engine.rounds.inputs import NO_ORDER, Inputs, Order
from engine.rounds.loop import resolve
from engine.scenarios import play_scenario, read_scenario

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))


def opening(path):
    """Return the rules and the starting position of a scenario file."""
    scenario = read_scenario(path.read_bytes())
    rules = systems.load(scenario.system, scenario.house_rules).conflicts[scenario.conflict]
    return rules, play_scenario(replace(scenario, steps=())).state


def random_value(field, state, random):
    if field.kind == "square" and state.board:
        return f"{random.randint(1, state.board.width)},{random.randint(1, state.board.height)}"
    if field.kind == "long_text":
        return "Something unforeseen"
    if random.random() < 0.5:
        return field.initial
    if field.kind == "choice" and field.choices:
        return random.choice(field.choices).value
    if field.kind == "number":
        low = field.minimum or 0
        return random.randint(low, min(low + 12, low + 12 if field.maximum is None else field.maximum))
    if field.kind == "table":
        count = random.randint(1, min(3, field.maximum or 3))
        return tuple({c.key: random_value(c, state, random) for c in field.columns} for _ in range(count))
    return True if field.kind == "flag" else field.initial


def random_declaration(rules, state, piece, random):
    """Return a legal declaration, or None if none turns up, which leaves the piece to its standing order."""
    slots = offer(rules, state, piece)
    for _ in range(6):
        orders = []
        for slot in slots:
            if slot.optional and (random.random() < 0.5 or not slot.actions):
                orders.append(NO_ORDER)
                continue
            action = random.choice(slot.actions)
            orders.append(Order(action.key, {field.key: random_value(field, state, random) for field in action.fields}))
        if orders and not declaration_problems(rules, state, piece, tuple(orders)):
            return tuple(orders)
    return None


def random_round(rules, state, dice, random):
    """Play a whole round at random, answering every question, and return its inputs and its resolution."""
    declared = {p.id: random_declaration(rules, state, p, random) for p in rules.declarers(state)}
    inputs = Inputs({piece: orders for piece, orders in declared.items() if orders and random.random() < 0.8})
    while question := (resolution := resolve(rules, state, inputs, dice)).question:
        assert question.address not in inputs.answers
        inputs = replace(inputs, answers=inputs.answers | {question.address: random.choice(question.choices).value})
    return inputs, resolution
