import csv
from pathlib import Path

import pytest

from engine.dice import DiceError, ScriptedDice, Term, parse, roll
from engine.words import Text

with Path(__file__).with_name("cases.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))

SHEET = (
    Term(Text("Perception", "Percepción"), 7, "perception"),
    Term(Text("Notice", "Advertir/Notar"), 5, "notice"),
    Term(Text("Dexterity", "Destreza"), 3, "dexterity"),
    Term(Text("Stealth", "Sigilo"), 2, "stealth"),
)


def rolled(written, faces, terms=()):
    dice = ScriptedDice(faces)
    result = roll(parse(written, terms), dice)
    dice.check_all_used()
    return result


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['expression']} {case['dice']}")
def test_the_table_of_cases(case):
    if case["total"] == "error":
        with pytest.raises(DiceError):
            parse(case["expression"])
        return
    result = rolled(case["expression"], map(int, case["dice"].split(",")))
    assert (result.total, result.label.en if result.label else "") == (int(case["total"]), case["label"])


@pytest.mark.parametrize(
    ("written", "faces", "total"),
    [
        ("4dF", [-1, 0, 1, 1], 1),
        ("1d10\u00a0×\u00a02", [4], 8),
        ("1d10 – 1d4", [4, 3], 1),
        ("1d10x500", [2], 1000),
        ("4D6K3", [1, 2, 3, 4], 9),
        ("4d6 kh3", [1, 2, 3, 4], 9),
        ("4d6dh1", [1, 2, 3, 4], 6),
        ("1 o 3d10", [8, 4, 5], 5),
        ("4D+1D+2", [1, 1, 1, 1, 1], 7),
        ("3d+2-1d", [1, 2, 3], 7),
        ("-1d6/2", [5], -2),
        ("(1d6-6)/2", [1], -3),
        ("1d10+3 daño", [5], 8),
        ("1d6r<3", [1, 2, 3], 3),
    ],
)
def test_other_ways_of_writing_dice(written, faces, total):
    assert rolled(written, faces).total == total


@pytest.mark.parametrize("written", ["1d20 vs 15 leap", "1d20 CD15 leap", "1d20 leap dc 15", "1d20 VS 15 # leap"])
def test_a_difficulty_is_to_be_reached(written):
    assert [rolled(written, [face]).success for face in (14, 15)] == [False, True]
    assert parse(written).label == "leap"


def test_a_pool_with_no_die_left_fails_even_against_nothing():
    assert rolled("1D-1D vs 0", [6]).success is False


def test_a_pool_counts_its_degrees():
    assert rolled("3D+1B vs 3", [4, 3, 3, 1]).degrees == 2


def test_sheet_values_are_found_in_either_language_whatever_the_accents():
    result = rolled("PERCEPCION + advertir/notar + Dexterity + 1o3d10", [8, 4, 5], SHEET)
    assert result.total == 20
    assert [(m.label.es, m.value) for m in result.modifiers] == [
        ("Percepción", 7),
        ("Advertir/Notar", 5),
        ("Destreza", 3),
    ]


def test_a_bare_name_is_the_whole_check():
    expression = parse("sigilo + 2 vs 15", SHEET)
    assert (expression.check, expression.tree.value, expression.target) == ("stealth", 2, 15)


def test_a_misspelt_name_is_pointed_at_with_the_nearest_one():
    with pytest.raises(DiceError, match="Did you mean “Sigilo”") as caught:
        parse("1d10 + Sijilo vs 3", SHEET)
    assert caught.value.position == 7


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("", "empty"),
        ("5", "no-dice"),
        ("1d6 2d6", "unexpected"),
        ("1d6kx", "unexpected"),
        ("1d20 attack +3", "sum-in-label"),
        ("1d20 vs 15+2", "unexpected"),
        ("1d20 vs", "sum-in-label"),
        ("1d6/1d4", "dice-in-divisor"),
        ("1d6/(2-2)", "division-by-zero"),
        ("d2r1r2", "endless-reroll"),
        ("2d6kh3", "keeps-too-many"),
        ("2B", "pool-without-test-dice"),
        ("600d6+401d6", "too-many-dice"),
        ("1d10001", "too-many-sides"),
        ("1d6" + "+1" * 249, "too-long"),
        ("(" * 30 + "1d6" + ")" * 30, "too-deep"),
        ("(1d6", "unclosed-bracket"),
        ("1d6*9999999*9999999", "too-big"),
        ("Vigor + 1d10", "name-without-sheet"),
    ],
)
def test_what_cannot_be_rolled_says_why(written, reason):
    with pytest.raises(DiceError) as caught:
        parse(written)
    assert caught.value.message.key == f"dice.{reason}"


def test_an_endless_chain_of_explosions_just_stops():
    assert rolled("d2!", [2] * 1001).total == 2002
