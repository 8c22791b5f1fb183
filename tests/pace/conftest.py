import pytest
import time_machine

from characters.actions.editing import save_sheet
from combat import fight as fights
from combat.actions.declaring import declare
from engine.rounds.inputs import Order
from tests.cast import Cast
from tests.pace.table import at


@pytest.fixture
def clock():
    """Stopped on a Monday morning in Madrid."""
    with time_machine.travel(at("2027-03-01 10:00"), tick=False) as traveller:
        yield traveller


class LowDice:
    """Nobody falls, so every fight lasts as long as its test needs."""

    def at(self, address):
        return self

    def draw(self, low, high):
        return low


@pytest.fixture
def known_dice(monkeypatch):
    monkeypatch.setattr(fights, "KeyedDice", lambda secret: LowDice())


@pytest.fixture
def questioned(db, known_dice):
    """A fight in which both have declared, and Ana will be asked whether to spend a hero point."""
    cast = Cast("d10")
    save_sheet(cast.gm, cast.ana, {"hero_awarded": 2, "order_hero_attack": "ask"})
    fight = cast.fight()
    for role, name in (("ana", "Ana"), ("luis", "Luís")):
        orders = (Order("attack", {"target": cast.game.piece(fight, "Thug")}),)
        declare(cast.viewer(role), fight, cast.game.piece(fight, name), orders)
    return cast, fight


@pytest.fixture
def mailed(cast, smtp):
    """The cast with addresses, and nothing yet to be sent."""
    for role, user in cast.users.items():
        user.email = f"{role}@example.org"
        user.save()
        user.notifications.all().delete()
    return cast
