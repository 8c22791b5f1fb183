"""Tactics on sheets that no sensible player would build: always legal, within the purse, and blind to secrets."""

from random import Random

import pytest
from msgspec.structs import replace

from engine.board import Board
from engine.contract.tactics import PLAIN, TACTICS
from engine.dice import KeyedDice
from engine.rounds.declaring import declaration_problems
from engine.rounds.inputs import Inputs, with_usual_parameters
from engine.rounds.loop import resolve
from engine.rounds.ranks import RANKS
from engine.rounds.tactics import choose_orders
from tests.engine.d10.test_random_fights import FIGHT, SHEETS, legal_sheet, random_opening
from tests.engine.random_play import random_round

FIGHTS, ROUNDS = 40, 6
CALM = {"order_absent": "fight", "order_hero_attack": "never", "order_hero_defence": "never"}


def exotic_opening(random):
    """A random fight in which everyone has a rank and weapons that they can use, and some have a power."""
    state, pieces = random_opening(random), []
    for piece in state.pieces:
        items = random.sample(sorted(FIGHT.rules.weapons), random.randint(0, 3))
        weapons = tuple({"key": f"r{n}", "item": item, "ready": random.random() < 0.6} for n, item in enumerate(items))
        power = {"key": "p", "power": random.choice(sorted(FIGHT.rules.powers)), "level": random.randint(0, 5)}
        sheet = piece.sheet | CALM | {"weapons": weapons, "weapons_level": 3, "power_points": random.randint(0, 12)}
        sheet |= {"powers": (power,) if random.random() < 0.4 else (), "constitution": 4, "life": 40}
        marks = piece.marks | {"rank": random.choice(RANKS), "immobilised": random.random() < 0.1}
        pieces.append(replace(piece, sheet=SHEETS.filled(sheet), marks=marks))
    board = state.board and Board(7, 6, random.choice((1, 2, 5, 12)))
    return replace(state, pieces=tuple(pieces), board=board, marks=state.marks | {"uses_tactics": True})


def random_plans(state, random):
    return {
        piece.id: {
            "tactic": random.choice([tactic for tactic in TACTICS if tactic != PLAIN]),
            "ward": random.choice(state.pieces).id,
            "leaves_cover": True,
            **{f"spend_{resource.key}": random.random() < 0.6 for resource in FIGHT.purse()},
        }
        for piece in state.pieces
    }


@pytest.fixture(scope="module")
def choices():
    """Each state met, some random plans for it, and the orders that those give."""
    found = []
    for seed in range(FIGHTS):
        state = exotic_opening(random := Random(seed))
        while state.round <= ROUNDS and not state.decided:
            for inputs in (Inputs(plans=random_plans(state, random)) for _ in range(3)):
                found.append((state, inputs, choose_orders(FIGHT, state, inputs)))
            dice = KeyedDice(f"{seed}/{state.round}".encode())
            played = resolve(FIGHT, state, Inputs(), dice) if seed % 2 else random_round(FIGHT, state, dice, random)[1]
            state = played.state
    return found


def test_every_tactic_gives_legal_orders(choices):
    for state, _, chosen in choices:
        for piece_id, each in chosen.items():
            assert declaration_problems(FIGHT, state, state.piece(piece_id), each.orders) == [], each.orders


def test_tactics_use_the_whole_repertoire(choices):
    used = {order.action for *_, chosen in choices for each in chosen.values() for order in each.orders}
    assert used >= {"attack", "multiple", "called", "weapon_power", "power_harm", "move", "draw", "reload", "flee"}


def test_nothing_is_spent_from_a_shut_purse(choices):
    for _, _, chosen in choices:
        for each in chosen.values():
            assert each.plan["spend_hero_points"] or len(each.orders) == 1
            for order in each.orders:
                assert each.plan["spend_power"] or "power" not in order.parameters
                assert each.plan["spend_life"] or "life" not in order.parameters


def test_holding_ground_never_names_a_square(choices):
    for _, _, chosen in choices:
        for each in (each for each in chosen.values() if each.plan["tactic"] == "hold_ground"):
            assert not any(order.parameters.get("square") for order in each.orders)


def test_another_sheet_for_every_foe_changes_no_choice(choices):
    sheets = [legal_sheet(Random(seed)) for seed in range(5)]
    for state, inputs, chosen in choices[::3]:
        seen = ("life", "constitution")
        disguised = tuple(
            replace(piece, sheet=sheet | {key: piece.sheet[key] for key in seen}) if piece.side == "side1" else piece
            for piece, sheet in zip(state.pieces, sheets, strict=False)
        )
        again = choose_orders(FIGHT, replace(state, pieces=disguised), inputs)
        for piece_id in (piece_id for piece_id in chosen if state.piece(piece_id).side == "side0"):
            assert again[piece_id].orders == chosen[piece_id].orders


def test_the_short_way_of_filling_in_orders_agrees_with_the_whole_offer(choices):
    for state, _, chosen in choices[::3]:
        for piece_id, each in chosen.items():
            piece = state.piece(piece_id)
            expected = with_usual_parameters(FIGHT.slots(each.known, piece), each.orders)
            assert FIGHT.fill_in(each.known, piece, each.orders) == expected
