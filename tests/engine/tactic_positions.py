"""Sets up a position, and asks what one piece's tactic makes of it."""

from engine import systems
from engine.board import Board
from engine.dice import KeyedDice
from engine.rounds.declaring import declaration_problems
from engine.rounds.inputs import Inputs
from engine.rounds.state import Piece, State
from engine.rounds.tactics import choose_orders


def armed(*weapons, **sheet):
    """A sheet that carries these weapons, with the first in hand."""
    return {"weapons": tuple({"weapon": key} for key in weapons), "in_hand": weapons[0]} | sheet


def fighter(system, name, side, sheet=None, **marks):
    sheets = systems.load(system).sheets
    full = sheets.enter_play(sheets.filled(sheet or {}), KeyedDice(b"").at(name))[0]
    return Piece(name, name, side, full | (sheet or {}), marks)


def orders_of_first(system, *pieces, round=1, **plan):
    """The first piece's orders, which must be legal. There is a board if that piece has a square."""
    rules, piece = systems.load(system).conflicts["fight"], pieces[0]
    state = State(pieces, round, {"uses_tactics": True}, Board(40, 5) if piece.square else None)
    orders = choose_orders(rules, state, Inputs(plans={piece.id: plan}))[piece.id].orders
    assert declaration_problems(rules, state, piece, orders) == []
    return orders
