import pytest
from django.urls import reverse

from tests.cast import Cast
from tests.warfare.war import FOOT, found
from warfare.actions import houses
from warfare.models import House
from web.refusals import Refusal


@pytest.fixture
def house(cast):
    return found(cast.game, cast.users["ana"], "Reds", {})


def test_only_a_system_with_battles_has_houses(db):
    cast = Cast("ryf")
    assert "Houses" not in cast.page("gm")
    assert cast.client("gm").get(reverse("houses", args=[cast.campaign.id])).status_code == 404


def test_resources_left_blank_are_rolled(cast):
    sent = {"name": "Reds", "emblem": "sun", "colour": "2", "wealth": "2.5"}
    cast.client("gm").post(reverse("new-house", args=[cast.campaign.id]), sent)
    resources = dict(House.objects.get().sheet.resources)
    assert resources.pop("wealth") == 2.5
    assert len(resources) == 6 and all(7 <= amount <= 42 for amount in resources.values())


def test_the_ledger_says_what_a_unit_cost_and_what_it_ties_up(cast, house):
    houses.save_unit(cast.viewer("ana"), house, "Pikes", FOOT | {"gear_ladders": 1})
    entry = house.ledger.first()
    assert (entry.text.es, entry.changes, entry.tied) == ("Pikes: se recluta", {"wealth": -0.5}, {"power": 9})


def test_a_purchase_beyond_the_house_is_refused_with_the_form_kept(cast, house):
    houses.adjust_house(cast.gm, house, {"power": -45})
    reply = cast.client("ana").post(reverse("new-unit", args=[house.id]), {"name": "Pikes", **FOOT})
    assert reply.status_code == 400
    assert "That takes 9 Power, and the house has 5 to spare." in reply.text and 'value="Pikes"' in reply.text
    assert House.objects.get().sheet.units == ()


@pytest.mark.parametrize("sent", [{"type": "dragons"}, {"training": "x"}, {"endurance": "many"}, {"gear_ram": "-1"}])
def test_a_unit_that_makes_no_sense_is_refused(cast, house, sent):
    assert cast.client("ana").post(reverse("new-unit", args=[house.id]), {"name": "P", **sent}).status_code == 400


def test_a_player_neither_spends_for_another_house_nor_adjusts_their_own(cast, house):
    assert cast.client("luis").post(reverse("new-unit", args=[house.id]), {"name": "Pikes"}).status_code == 404
    assert cast.client("ana").post(reverse("adjust-house", args=[house.id]), {"wealth": "9"}).status_code == 404


def test_giving_up_a_domain_takes_its_forts_along(cast, house):
    vale = houses.add_domain(cast.gm, house, "Vale", 5)
    houses.add_fort(cast.gm, house, "Keep", "tower", vale)
    houses.abandon_holding(cast.gm, house, vale)
    assert house.ledger.first().tied == {"defence": -10, "lands": -5}


def test_a_unit_at_a_battle_cannot_be_changed_or_disbanded(cast, plan):
    plan.start()
    reds, unit = plan.houses["attacker"], plan.id("Red foot")
    with pytest.raises(Refusal, match="away at a battle"):
        houses.save_unit(cast.gm, reds, "Red foot", {"fighting": 3}, unit)
    with pytest.raises(Refusal, match="away at a battle"):
        houses.disband_unit(cast.gm, reds, unit)
