"""What the house rules form makes of a row that is renamed, or removed and added again."""

import pytest

from campaigns.rules.actions import set_house_rules
from engine.dice import KeyedDice
from engine.rounds.inputs import Inputs, Order
from engine.rounds.loop import resolve
from engine.rounds.state import Piece, State
from engine.values import row_name
from tests.cast import Cast
from tests.characters.test_house_rules_editor import Filled, open_form, send, table, value


def names(cast, key, index):
    name = row_name(table(cast, key)[index])
    return name.en, name.es


def without_row(form, prefix):
    return {name: sent for name, sent in form.items() if not name.startswith(prefix)}


def new_row(index, name):
    cells = {"name_en": name, "most": "100"}
    return {f"numbers.{index}": ""} | {f"numbers.{index}.{key}": cell for key, cell in cells.items()}


@pytest.mark.parametrize(
    ("language", "edit", "expected"),
    [
        ("en", {"numbers.0.name_en": "Magic"}, ("Magic", "Magic")),
        ("es", {"numbers.0.name_es": "Magia"}, ("Magia", "Magia")),
        ("en", {"numbers.0.name_es": "Vigor"}, ("Strength", "Vigor")),
        ("en", {"numbers.0.name_en": "Strengths"}, ("Strengths", "Fuerza")),
    ],
)
def test_a_rename_drops_the_old_translation_and_a_correction_keeps_it(db, language, edit, expected):
    cast = Cast("freeform")
    cast.users["gm"].language = language
    cast.users["gm"].save()
    assert send(cast, open_form(cast) | edit).status_code == 302
    assert names(cast, "numbers", 0) == names(cast, "rolls", 0) == expected


def test_a_renamed_weapon_drops_its_old_translation_and_a_reset_brings_it_back(db):
    cast = Cast("ryf")
    send(cast, open_form(cast) | {"weapons.2.name_en": "Blaster"})
    assert names(cast, "weapons", 2) == ("Blaster", "Blaster")
    first, *rest = table(cast, "weapons")
    set_house_rules(cast.gm, {"weapons": (first | {"name_en": "Sling"}, *rest)})
    send(cast, Filled(send(cast, open_form(cast) | {"reset": "weapons"}).text).data)
    assert cast.gm.campaign.house_rules == {}


def test_dice_typed_before_two_renames_still_roll(db):
    cast = Cast("freeform")
    for name in ("Magic", "Sorcery"):
        assert send(cast, open_form(cast) | {"numbers.0.name_en": name}).status_code == 302
    typed = (Order("typed_roll", {"dice": dice}) for dice in ("1d1+Strength", "1d1+fuerza", "1d1+Magic"))
    state = State((Piece("ana", "Ana", "us", {"number_strength": 4}),))
    rules = cast.gm.campaign.rules.conflicts["fight"]
    events = resolve(rules, state, Inputs({"ana": (Order("wait"), *typed)}), KeyedDice(b"")).events
    assert [event.rolls[0].roll.total for event in events if event.message.key == "freeform.rolled"] == [5, 5, 5]


@pytest.mark.parametrize("in_one_save", [True, False])
def test_a_row_removed_and_added_again_has_its_values_back(db, in_one_save):
    cast = Cast("freeform", {"number_money": 40})
    form = without_row(open_form(cast), "numbers.3")
    if not in_one_save:
        assert send(cast, form).status_code == 302
        form = open_form(cast)
    assert send(cast, form | new_row(4, "money") | new_row(5, "Luck")).status_code == 302
    *_, money, luck = table(cast, "numbers")
    assert [value(cast, cast.ana, f"number_{row['key']}") for row in (money, luck)] == [40, 0]


def test_a_new_row_does_not_take_over_one_that_was_only_renamed(db):
    cast = Cast("freeform", {"number_money": 40})
    send(cast, open_form(cast) | {"numbers.3.name_en": "Gold"})
    assert send(cast, open_form(cast) | new_row(4, "Money")).status_code == 302
    *_, gold, money = table(cast, "numbers")
    assert [value(cast, cast.ana, f"number_{row['key']}") for row in (gold, money)] == [40, 0]


def test_all_the_rules_can_be_sent_back_as_they_were_read(db):
    cast = Cast("freeform")
    send(cast, open_form(cast) | {"numbers.3.name_en": "Gold"})
    read = cast.gm.campaign.rules.house_rules
    set_house_rules(cast.gm, read)
    assert cast.gm.campaign.rules.house_rules == read
