import pytest
from django.urls import reverse

from engine.board import Square
from tests.warfare.war import GENERAL, War
from warfare.actions.planning import Ground, Levy, reset_field, set_army, set_stakes
from warfare.muster import Muster
from web.refusals import Refusal


def layout(cast, plan, **changes):
    sent = {"forts": "", "forts.0": "", "forts.0.fort": plan.sheet("defender").forts[0].id}
    sent |= {"forts.0.first": "6,4", "forts.0.last": "5,2", "weather": "snow"}
    return cast.client("gm").post(reverse("plan-layout", args=[plan.battle.id]), sent | changes)


def test_the_layout_places_the_defenders_own_fort_and_sets_the_weather(cast, plan):
    assert layout(cast, plan).status_code == 302
    plan.battle.refresh_from_db()
    (fort,) = plan.battle.field.forts
    assert (fort.key, fort.kind, fort.area.first) == (plan.sheet("defender").forts[0].id, "tower", Square(5, 2))
    assert plan.start().fight.state.marks["weather"] == "snow"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"attacker-first": "1,1"}, "cannot overlap"),
        ({"attacker-first": "north"}, "two opposite corners"),
        ({"forts.0.last": "99,99"}, "must lie on the field"),
        ({"attacker-edge": "north"}, "an edge of its own"),
    ],
)
def test_a_bad_layout_is_refused_with_its_reason(cast, plan, changes, reason):
    reply = layout(cast, plan, **changes)
    assert reply.status_code == 400 and reason in reply.text and 'value="6,4"' in reply.text


def test_one_player_cannot_lead_on_both_sides(cast, plan):
    set_army(cast.gm, plan.battle, "defender", Levy(cast.ana.id, [plan.sheet("defender").units[0].id]))
    with pytest.raises(Refusal, match="both sides"):
        plan.start()


def test_a_unit_is_in_one_battle_at_a_time(cast, plan):
    second = War(cast.game, *plan.houses.values())
    plan.start()
    assert "Red foot is away at another battle." in Muster(second.battle).problems


def test_a_battle_starts_only_once(cast, plan):
    plan.start()
    with pytest.raises(Refusal, match="already begun"):
        plan.start()


def test_leaders_keep_their_own_sheets_and_units_carry_theirs(plan):
    fight = plan.start().fight
    assert fight.stored.piece(plan.general("attacker")).sheet == {}
    assert fight.state.piece(plan.general("attacker")).sheet["warfare"] == GENERAL["warfare"]
    assert fight.stored.piece(plan.id("Red foot")).sheet["endurance"] == 4


def test_a_unit_of_another_house_cannot_be_levied(cast, plan):
    theirs = plan.sheet("attacker").units[0].id
    with pytest.raises(Refusal, match="not in this house's roster"):
        set_army(cast.gm, plan.battle, "defender", Levy(plan.houses["defender"].holder_id, [theirs]))


def test_changing_to_a_castle_puts_its_domain_at_stake(cast, plan):
    set_stakes(cast.gm, plan.battle, "The ford", "")
    reset_field(cast.gm, plan.battle, Ground("castle"))
    assert "At stake: Vale" in cast.page("gm", plan.battle.get_absolute_url())


def test_a_new_fort_starts_in_a_domain(cast, plan):
    (vale,) = plan.sheet("defender").domains
    assert f'value="{vale.id}" selected' in cast.page("luis", reverse("new-fort", args=[plan.houses["defender"].id]))


def test_a_unit_can_be_raised_as_a_copy_of_another(cast, plan):
    url = reverse("new-unit", args=[plan.houses["attacker"].id]) + f"?like={plan.sheet('attacker').units[1].id}"
    assert 'value="scouts" selected' in cast.page("ana", url)
    cast.client("ana").post(url, {"name": "More scouts"})
    _, first, second = plan.sheet("attacker").units
    assert (second.name, second.sheet) == ("More scouts", first.sheet)
