import pytest
from django.urls import reverse
from msgspec.structs import replace

from combat import forecasting
from combat.models import Encounter
from engine.forecast import Run
from tests.cast import Cast
from tests.engine.random_play import EXAMPLES, opening
from web.stored import dump


@pytest.fixture
def siege(db):
    """The example siege, at its first round of orders."""
    cast = Cast("d6")
    rules, state = opening(next(path for path in EXAMPLES if path.stem == "war-siege"))
    state = replace(Run(0, state).next_round(rules).state, round=1)
    state = replace(state, marks=state.marks | {"side_name:host": "The royal host"})
    encounter = cast.fight()
    encounter.combatants.all().delete()
    Encounter.objects.update(kind="battle", stored_state=dump(state))
    return cast, encounter, state


def test_a_battle_order_shows_its_command_test_and_then_the_units_own(siege):
    cast, encounter, state = siege
    archers = state.piece("bows")
    url = reverse("declare", args=[encounter.id, archers.commander])
    page = cast.client("gm").post(url, {"0.action": "defend", "0.unit": archers.id}).text
    assert f"Order to {archers.name}" in page and "If the order gets through." in page


def test_a_battles_forecast_names_its_sides_and_tells_units_from_leaders(siege, monkeypatch):
    cast, encounter, _ = siege
    monkeypatch.setattr(forecasting, "RUNS", 1)
    monkeypatch.setattr(forecasting, "BATCH_SECONDS", 60)
    page = cast.page("gm", reverse("forecast", args=[encounter.id]))
    assert all(words in page for words in ("Risks: The royal host", "Is destroyed", "Dies"))
