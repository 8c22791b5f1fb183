"""What must hold in any fight between legal characters, tried on seeded random ones."""

from random import Random

import pytest
from msgspec.structs import replace

from engine import systems
from engine.board import Board
from engine.contract.downtime import Plan
from engine.dice import KeyedDice
from engine.fields import field_problems
from engine.rounds.audience import PUBLIC
from engine.rounds.declaring import complete, declaration_problems, known_to, offer
from engine.rounds.events import apply, net_changes, reversal, seen_by
from engine.rounds.loop import resolve
from engine.rounds.state import Piece, State
from engine.systems.d10.character import Character
from engine.systems.d10.fight import ACTIONS
from engine.words import LANGUAGES
from tests.engine.random_play import random_round, random_value

SYSTEM = systems.load("d10")
FIGHT, SHEETS = SYSTEM.conflicts["fight"], SYSTEM.sheets
FIGHTS, ROUNDS = 40, 6
FIGHTING_SKILLS = [key for key, skill in FIGHT.rules.skills.items() if not skill.attribute]


def legal_sheet(random):
    """Random edits to a blank sheet, keeping those that the rules accept."""
    sheet = SHEETS.filled({"development": random.choice((30, 45, 70, 130))})
    fields = [f for f in SHEETS.fields() if f.editor == "player" or f.key == "size"]
    for field in random.choices(fields, k=90):
        value = random_value(field, State(), random)
        if field.kind == "table":
            row = {column.key: random_value(column, State(), random) for column in field.columns}
            row |= {"key": f"r{len(sheet[field.key])}"} if "key" in row else {"skill": random.choice(FIGHTING_SKILLS)}
            row |= {"item": "Flask"} if field.key == "gear" else {}
            row |= {"broken": False, "wear": random.choice((0, 78))} if field.key == "weapons" else {}
            value = (*sheet[field.key], row)
        if not SHEETS.review(sheet | {field.key: value}).problems:
            sheet[field.key] = value
    return SHEETS.enter_play(sheet, KeyedDice(b"purse"))[0]


def random_opening(random):
    board = Board(7, 6, random.choice((1, 2))) if random.random() < 0.5 else None
    squares = random.sample([f"{x},{y}" for x in range(1, 8) for y in range(1, 7)], 5)
    pieces = []
    for index in range(random.randint(2, 5)):
        marks = {field.key: random_value(field, State(), random) for field in FIGHT.piece_settings()}
        marks |= {"hidden": random.random() < 0.15, "surprised": random.random() < 0.1}
        marks |= {"square": squares[index]} if board and random.random() < 0.95 else {}
        sheet = legal_sheet(random)
        # A shot already fired, or reloading would hardly ever come up in so few rounds.
        marks |= {f"fired_{row['key']}": 1 for row in sheet["weapons"] if index % 2}
        pieces.append(Piece(f"p{index}", f"Fighter {index}", f"side{index % 2}", sheet, marks))
    return State(tuple(pieces), marks={"visibility": random.choice(("clear", "clear", "fog"))}, board=board)


@pytest.fixture(scope="module")
def rounds():
    played = []
    for seed in range(FIGHTS):
        state = random_opening(random := Random(seed))
        while state.round <= ROUNDS and not state.decided:
            dice = KeyedDice(f"{seed}/{state.round}".encode())
            inputs, resolution = random_round(FIGHT, state, dice, random)
            played.append((state, inputs, dice, resolution))
            state = resolution.state
    return played


def characters(state, resolution):
    for piece in state.pieces:
        yield Character(FIGHT.rules, piece), Character(FIGHT.rules, resolution.state.piece(piece.id))


def test_random_play_reaches_every_action(rounds):
    declared = {o.action for _, inputs, *_ in rounds for orders in inputs.declarations.values() for o in orders}
    assert declared >= ACTIONS.keys() | {"joint"}


def test_a_fight_gives_no_life_power_or_hero_points(rounds):
    for state, _, _, resolution in rounds:
        for before, after in characters(state, resolution):
            assert after.life <= before.life
            assert 0 <= after.power_points <= before.power_points
            assert after.sheet["hero_spent"] - before.sheet["hero_spent"] in (0, min(1, before.hero_points))


def test_a_fight_mends_nothing_and_armour_stops_no_more_than_its_hardness(rounds):
    for state, _, _, resolution in rounds:
        for before, after in characters(state, resolution):
            assert after.sheet["limb_wear"] >= before.sheet["limb_wear"]
            for table in ("weapons", "armours", "shields"):
                for old, new in zip(before.sheet[table], after.sheet[table], strict=True):
                    assert new["wear"] >= old["wear"]
            for old, new in ((before.armour, after.armour), (before.shield, after.shield)):
                assert old is None or new.wear - old.wear <= old.left


def test_a_sheet_is_still_legal_after_a_round(rounds):
    for *_, resolution in rounds:
        for piece in resolution.state.pieces:
            assert SHEETS.review(piece.sheet, piece.sheet).problems == ()


def test_the_order_of_declaring_makes_no_difference_and_undo_restores_the_state(rounds):
    for state, inputs, dice, resolution in rounds:
        backwards = replace(inputs, declarations=dict(reversed(inputs.declarations.items())))
        assert resolve(FIGHT, state, backwards, dice) == resolution
        assert apply(replace(resolution.state, round=state.round), reversal(net_changes(resolution.events))) == state


def test_standing_orders_are_legal_and_every_form_starts_well_formed(rounds):
    for state, *_ in rounds:
        for piece in FIGHT.declarers(state):
            orders = FIGHT.standing_order(known_to(FIGHT, state, piece), piece)
            assert declaration_problems(FIGHT, state, piece, orders) == []
            for action in (action for slot in offer(FIGHT, state, piece) for action in slot.actions):
                assert not list(field_problems(action.fields, {f.key: f.initial for f in action.fields}))


def test_events_and_remarks_read_in_both_languages(rounds):
    for state, inputs, _, resolution in rounds:
        for event in (*resolution.events, *seen_by(resolution.events, PUBLIC)):
            assert all(event.message.say(language) for language in LANGUAGES)
        for piece_id, orders in inputs.declarations.items():
            known = known_to(FIGHT, state, piece := state.piece(piece_id))
            assert all(r.en and r.es for r in FIGHT.remarks(known, piece, complete(FIGHT, known, piece, orders)))


def test_onlookers_read_no_figure_but_metres_and_no_hidden_name(rounds):
    for state, _, _, resolution in rounds:
        hidden = {piece.name for piece in state.pieces if resolution.state.piece(piece.id).hidden}
        for event in seen_by(resolution.events, PUBLIC):
            arguments = event.message.arguments
            assert {name for name, value in arguments.items() if isinstance(value, int)} <= {"metres"}
            assert event.rule != "d10.initiative"
            assert hidden.isdisjoint(arguments.values())


def test_downtime_never_fills_anyone_past_their_maximum(rounds):
    random, downtime = Random(0), SYSTEM.downtime
    for *_, fought in rounds[::4]:
        party = State(tuple(replace(piece, marks={}) for piece in fought.state.pieces))
        members = {
            member.id: {f.key: random_value(f, party, random) for f in downtime.member_fields(party, member)}
            for member in party.pieces
        }
        rested = downtime.pass_time(party, Plan({"days": random.randint(0, 9), "hours": 5}, members), KeyedDice(b""))
        assert all(e.message.say(lang) for e in seen_by(rested.events, PUBLIC) for lang in LANGUAGES)
        for before, after in characters(party, rested):
            assert after.life <= after.maximum_life
            assert after.power_points <= after.maximum_power_points
            assert 0 <= after.sheet["rations"] <= before.sheet["rations"]
            assert after.dead or not before.dead
