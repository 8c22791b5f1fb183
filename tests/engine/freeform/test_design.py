from random import Random

import pytest

from engine import systems
from engine.contract.checks import Attempt
from engine.dice import KeyedDice, parse
from engine.fields import NUMBER_LIMIT
from engine.rounds.inputs import Inputs, Order, Ruling
from engine.rounds.loop import resolve
from engine.rounds.state import Piece, State
from engine.systems.freeform import Freeform

DICE = KeyedDice(b"freeform")
STANDARD = systems.load("freeform").house_rules


def row(name, formula="", **columns):
    return {"key": name.lower(), "name_en": name, "formula": formula, **columns}


def refusals(**house_rules):
    return [(found.field, found.message.say("en")) for found in Freeform.house_rule_problems(house_rules)]


def character(system, **values):
    return system.sheets.enter_play(system.sheets.filled(values), DICE)[0]


def test_a_circle_is_refused_by_name():
    [(field, said)] = refusals(derived=(row("Speed", "Load+1"), row("Load", "Poise"), row("Poise", "Speed*2")))
    assert (field, said) == ("derived", "Speed depends on itself: Speed → Load → Poise → Speed.")


@pytest.mark.parametrize("formula", ["Speed", "10/Speed", "0*speed", "1/(Speed+1000)"])
def test_a_value_cannot_name_itself_anywhere_in_its_formula(formula):
    assert refusals(derived=(row("Speed", formula),)) == [("derived", "Speed depends on itself: Speed → Speed.")]


def test_a_circle_through_a_track_s_maximum_is_refused():
    [(_, said)] = refusals(tracks=(row("Life", "Grit"),), derived=(row("Grit", "Life/2"),))
    assert "Life" in said and "Grit" in said


def test_a_name_inside_a_longer_one_makes_no_circle():
    assert refusals(derived=(row("Speed", "Speed bonus+1"), row("Speed bonus", "Agility"))) == []


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("Strenght+1", "Did you mean “Strength”"),
        ("1d6+Strength", "has dice in it"),
        ("Strength Agility", "“Agility” is not part of the formula"),
        ("Strength/0", "divides by zero"),
        ("__import__('os')", "is not understood"),
        ("", "nothing to roll"),
    ],
)
def test_a_bad_formula_is_refused_with_its_name_and_the_cause(formula, cause):
    [(field, said)] = refusals(derived=(row("Speed", formula),))
    assert field == "derived" and said.startswith("Speed") and cause in said


def test_mistakes_of_layout_are_refused():
    assert "no group called “Skils”" in refusals(texts=(row("Notes", group="Skils"),))[0][1]
    assert "Two values are called “FUERZA”" in refusals(derived=(row("FUERZA", "1"),))[0][1]
    assert "must start between" in refusals(numbers=(row("Luck", start=5, most=3),))[0][1]
    assert "no dice" in refusals(rolls=(row("Flat", "Strength"),))[0][1]


def test_renaming_a_number_or_removing_it_for_a_while_keeps_its_value():
    sheet = character(systems.load("freeform"), number_money=40)
    *others, money = STANDARD["numbers"]
    kept = systems.load("freeform", {"numbers": tuple(others)}).sheets.review(sheet, sheet)
    assert kept.problems == ()
    renamed = systems.load("freeform", {"numbers": (*others, money | {"name_en": "Gold"})})
    assert parse("1d1+Gold", renamed.checks.terms(kept.values)).tree.terms[1][1].value == 40


def test_a_track_added_in_play_starts_full():
    sheet = character(systems.load("freeform"), number_wits=2)
    system = systems.load("freeform", {"tracks": (*STANDARD["tracks"], row("Sanity", "5+Wits", takes_out=True))})
    assert system.conflicts["fight"].is_active(Piece("ana", "Ana", "us", sheet))
    assert [(bar.value, bar.maximum) for bar in system.sheets.vitals(sheet).bars] == [(10, 10), (7, 7)]
    assert system.sheets.review(sheet, sheet).values["track_sanity"] == 7


def test_no_accepted_design_fails_on_any_sheet():
    random, accepted = Random(5), 0

    def formula(*names):
        parts = [random.choice((*names, "0", "3", "999999", f"({names[0]}-{names[1]})")) for _ in range(4)]
        return "".join(part + random.choice("+-*/") for part in parts)[:-1]

    for _ in range(150):
        design = {
            "numbers": tuple(row(name, least=-NUMBER_LIMIT, most=NUMBER_LIMIT) for name in ("Aa", "Bb")),
            "derived": (row("Cc", formula("Aa", "Bb")),),
            "tracks": (row("Life", formula("Aa", "Cc"), takes_out=True),),
            "rolls": (row("Try", "1d6+" + formula("Life", "Cc")),),
            "initiative": formula("Bb", "Life"),
            "movement": formula("Bb", "Cc"),
        }
        if Freeform.house_rule_problems(design):
            continue
        accepted += 1
        system, extremes = systems.load("freeform", design), (0, 1, -1, NUMBER_LIMIT, -NUMBER_LIMIT)
        sheet = character(system, number_aa=random.choice(extremes), number_bb=random.choice(extremes))
        assert system.sheets.review(sheet, sheet).problems == ()
        assert system.checks.problems(sheet, Attempt("roll_try")) or system.checks.roll(
            sheet, Attempt("roll_try"), DICE
        )
        orders = (Order("act", {"text": "tries", "square": "1,1"}), Order("named_roll", {"roll": "roll_try"}))
        inputs = Inputs({"ana": orders}, rulings=(Ruling("ana", harm=1),))
        state = State((Piece("ana", "Ana", "us", sheet),))
        assert resolve(system.conflicts["fight"], state, inputs, DICE).state.round == 2
    assert accepted > 30
