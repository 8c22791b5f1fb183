"""Sets up a position, and asks what one piece's tactic makes of it."""

from functools import cache

from engine import systems
from engine.board import Board
from engine.dice import KeyedDice
from engine.rounds.declaring import declaration_problems
from engine.rounds.inputs import Inputs
from engine.rounds.state import Piece, State
from engine.rounds.tactics import choose_orders

load = cache(systems.load)


def armed(*weapons, **sheet):
    """A sheet that carries these weapons, with the first in hand."""
    return {"weapons": tuple({"weapon": key} for key in weapons), "in_hand": weapons[0]} | sheet


def fighter(system, name, side, sheet=None, **marks):
    sheets = load(system).sheets
    full = sheets.enter_play(sheets.filled(sheet or {}), KeyedDice(b"").at(name))[0]
    return Piece(name, name, side, full | (sheet or {}), marks)


def orders_of_first(system, *pieces, round=1, **plan):
    """The first piece's orders, which must be legal. There is a board if anyone has a square."""
    rules, piece = load(system).conflicts["fight"], pieces[0]
    state = State(pieces, round, {"uses_tactics": True}, Board(40, 5) if any(each.square for each in pieces) else None)
    orders = choose_orders(rules, state, Inputs(plans={piece.id: plan}))[piece.id].orders
    assert declaration_problems(rules, state, piece, orders) == []
    return orders


def random_position(system, random):
    """A few fighters with any gear, hurts and postures. Some may be off the board, if there is one."""
    catalogue = [row["key"] for row in load(system).house_rules["weapons"] if row["key"] != "fist"]
    squares = random.sample([f"{x},{y}" for x in (1, 2, 3, 6, 12, 40) for y in (1, 2, 3)], 6)
    placed, pieces = random.choice((0, 0.8, 1, 1)), []
    for index, square in enumerate(squares[: random.randint(2, 6)]):
        weapons = random.choices(catalogue, k=random.randint(0, 3))
        sheet = (armed(*weapons) if weapons else {}) | {"token": random.random() < 0.5}
        sheet |= {key: random.randint(1, 5) for key in ("fighting", "marksmanship", "skill_range_weapons", "health")}
        sheet |= {"fatigue": random.choice((0, 0, 2)), "off_hand": random.choice(("", *weapons))}
        marks = {"prone": random.random() < 0.2, "rank": random.choice(("hero", "leader", "minion"))}
        if weapons:
            marks |= random.choice(({}, {f"thrown_{weapons[0]}": 1}, {f"spent_{weapons[0]}": True}))
        marks |= {"square": square} if random.random() < placed else {}
        pieces.append(fighter(system, f"p{index}", "them" if index % 2 else "us", sheet, **marks))
    return pieces
