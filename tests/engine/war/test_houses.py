"""What a house can raise, build and afford."""

import msgspec
import pytest
from msgspec.structs import replace

from engine import systems
from engine.systems.d6 import war
from tests.engine.war.armies import CATALOGUES, said

HOUSE = war.House({"power": 12, "wealth": 6, "defence": 25, "lands": 5})
SWORDS = war.RosterUnit("swords", "Free swords", {"type": "mercenaries", "training": "trained"})


def test_training_a_unit_costs_the_difference():
    house = war.save_unit(CATALOGUES, HOUSE, SWORDS).house
    deal = war.save_unit(CATALOGUES, house, replace(SWORDS, sheet=SWORDS.sheet | {"training": "veteran"}))
    assert deal.paid == {"wealth": 3}
    assert deal.house.amount("wealth") == 0
    assert war.unspent(CATALOGUES, deal.house)["power"] == 6


@pytest.mark.parametrize("change", [{"training": "green"}, {"type": "cavalry"}, {"earned_ranks": 3}, {"training": "x"}])
def test_a_refused_change_leaves_the_house_as_it_was(change):
    house = war.save_unit(CATALOGUES, HOUSE, SWORDS).house
    deal = war.save_unit(CATALOGUES, house, replace(SWORDS, sheet=SWORDS.sheet | change))
    assert said(deal.problems) and deal.house == house


def test_gear_is_paid_in_halves_until_the_wealth_runs_out():
    stocked = replace(SWORDS, sheet=SWORDS.sheet | {"gear_boiling_water": 5})
    house = war.save_unit(CATALOGUES, HOUSE, stocked).house
    refusal = war.save_unit(CATALOGUES, house, replace(stocked, sheet=stocked.sheet | {"gear_mantlet": 1})).problems
    assert said(refusal) == ["That takes 1 Wealth, and the house has ½ to spare."]
    assert msgspec.json.decode(msgspec.json.encode(house), type=war.House) == house


@pytest.mark.parametrize("amount", [-1, 2.25, float("nan"), float("inf")])
def test_a_resource_is_a_whole_number_or_a_half(amount):
    assert [problem.field for problem in war.set_resources(HOUSE, {"law": amount, "lands": 2.5}).problems] == ["law"]


def test_forts_and_domains_need_resources_to_spare():
    house = war.add_fort(CATALOGUES, HOUSE, war.Holding("hall", "The hall", "hall")).house
    assert said(war.add_fort(CATALOGUES, house, war.Holding("tower", "The tower", "tower")).problems) == [
        "That takes 10 Defence, and the house has 5 to spare."
    ]
    assert war.add_domain(CATALOGUES, house, war.Domain("vale", "The vale", 6)).problems
    house = war.add_domain(CATALOGUES, house, war.Domain("vale", "The vale", 5, garrison_months=3)).house
    assert war.months_pass(house, 2).domains[0].garrison_months == 1


def test_the_gm_s_own_unit_type_can_be_raised():
    row = {"key": "camels", "name_en": "Camels", "power": 4, "moves": "horse"}
    assert systems.discover()["d6"].house_rule_problems({"unit_types": (row,)}) == []
    review = war.Battle({"unit_types": (row,)}).unit_sheets.review({"type": "camels"})
    assert {figure.key: figure.value for figure in review.derived}.items() >= {"power": 5, "movement": 80}.items()
    assert said(systems.discover()["d6"].house_rule_problems({"unit_types": ()})) == ["Keep at least one unit type."]
