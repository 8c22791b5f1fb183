from collections import Counter

import pytest

from engine.dice import DiceError, KeyedDice, ScriptedDice, SecureDice


def faces(dice, count=20, sides=10):
    return [dice.draw(1, sides) for _ in range(count)]


def test_keyed_dice_depend_on_the_secret_and_the_address_alone():
    dice = KeyedDice(b"secret")
    first = faces(dice.at("ana/ana/action/1"))
    faces(dice.at("luis/luis/action/1"))
    assert faces(dice.at("ana/ana/action/1")) == first
    assert faces(dice.at("ana/ana/action/2")) != first
    assert faces(KeyedDice(b"other").at("ana/ana/action/1")) != first


def test_keyed_dice_are_even():
    counts = Counter(faces(KeyedDice(b"secret"), 6000, 6))
    assert sum((counts[face] - 1000) ** 2 / 1000 for face in range(1, 7)) < 20.5  # Chi-squared, p = 0.001.


def test_secure_dice_show_every_face_and_no_other():
    assert set(faces(SecureDice(), 1000)) == set(range(1, 11))


def test_a_scripted_face_must_fit_its_die():
    with pytest.raises(DiceError, match="cannot show 7"):
        ScriptedDice([7]).draw(1, 6)
