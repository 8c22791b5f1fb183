"""What a house or a battle uses cannot be taken out of the house rules."""

import pytest

from campaigns.rules.actions import set_house_rules
from tests.warfare.war import FOOT
from warfare.actions import houses
from web.refusals import Refusal


def remove(cast, table, key):
    rows = cast.campaign.rules.house_rules[table]
    set_house_rules(cast.gm, {table: tuple(row for row in rows if row["key"] != key)})


@pytest.mark.parametrize(
    ("table", "key", "users"),
    [
        ("unit_types", "infantry", ["Red foot (Reds)", "Blue foot (Blues)"]),
        ("unit_types", "raiders", ["Climbers (Reds)"]),
        ("siege_gear", "ladders", ["Climbers (Reds)"]),
        ("forts", "tower", ["Watchtower (Blues)"]),
        ("terrain", "hills", ["The ford"]),
    ],
)
def test_removing_what_is_in_use_is_refused_and_names_its_users(cast, plan, table, key, users):
    houses.save_unit(cast.gm, plan.houses["attacker"], "Climbers", FOOT | {"second_type": "raiders", "gear_ladders": 1})
    with pytest.raises(Refusal) as refused:
        remove(cast, table, key)
    (reason,) = refused.value.reasons[table]
    assert all(user in reason for user in users)


def test_what_nobody_uses_can_be_removed(cast, plan):
    remove(cast, "unit_types", "warships")
    cast.campaign.refresh_from_db()
    assert "warships" not in cast.campaign.rules.conflicts["battle"].catalogues.unit_types
