import pytest

from tests.cast import Cast
from tests.warfare.war import FOOT, SCOUTS, War, found
from warfare.actions import houses, planning


@pytest.fixture
def cast(db):
    return Cast("d6")


@pytest.fixture
def plan(cast):
    """Ana's Reds attack Luís's Blues for the Vale, which has a tower in it."""
    reds = found(cast.game, cast.users["ana"], "Reds", {"Red foot": FOOT, "Red scouts": SCOUTS})
    blues = found(cast.game, cast.users["luis"], "Blues", {"Blue foot": FOOT})
    vale = houses.add_domain(cast.gm, blues, "Vale", 10, settlement=True)
    houses.add_fort(cast.gm, blues, "Watchtower", "tower", vale)
    war = War(cast.game, reds, blues)
    planning.set_stakes(cast.gm, war.battle, "The ford", vale)
    return war


@pytest.fixture
def war(plan):
    """In its first round of orders, with the two bodies of foot thirteen squares apart."""
    plan.start()
    plan.deploy("attacker", "12,19", "3,20", hide="3,20")
    plan.deploy("defender", "12,6")
    plan.resolve(2)
    return plan
