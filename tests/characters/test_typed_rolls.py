import pytest

from campaigns.odds.display import roll_odds
from campaigns.posts.actions.rolling import RollOrder
from characters.actions.editing import save_sheet
from tests.cast import Cast


@pytest.fixture
def wounded(db):
    cast = Cast("d6", {"endurance": 4})
    save_sheet(cast.gm, cast.ana, {"wounds": 1, "fatigue": 1, "injuries": 1})
    return cast


def rolled(cast, written):
    return cast.say(cast.ana, f"[[{written}]]").rolls.get().roll


@pytest.mark.parametrize("written", ["4D+1B+Agility", "Agility + 5g4", "(4D+1B+Agility)*1", "1*(4D+1B)/1+Agility"])
def test_a_pool_typed_with_a_sheet_value_keeps_a_die_fewer_for_each_wound_and_fatigue(wounded, written):
    roll = rolled(wounded, written)
    assert len(roll.dice) == 5
    assert roll.total == sum(sorted(die.face for die in roll.dice)[-2:]) + 2 - 1
    assert "Wounds: -1D" in wounded.page("luis")
    assert [note.en for note in roll.notes] == ["Wounds: -1D", "Fatigue: -1D"]


@pytest.mark.parametrize("written", ["4D", "4d6+Agility"])
def test_a_pool_without_sheet_values_and_dice_that_are_no_pool_all_count(wounded, written):
    roll = rolled(wounded, written)
    assert (sum(die.kept for die in roll.dice), roll.notes) == (4, ())


def test_a_typed_pool_that_wounds_leave_empty_fails_and_its_odds_say_so(wounded):
    assert rolled(wounded, "2D+Agility vs 1").success is False
    assert roll_odds(wounded.viewer("ana"), wounded.ana, RollOrder("2D+Agility vs 1")).success == 0
