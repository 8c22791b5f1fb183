import pytest
from django.urls import reverse

from combat import forecasting
from combat.actions.changing import reloaded
from combat.models import Encounter, Round
from engine.forecast import forecast
from tests.cast import Cast


@pytest.fixture(autouse=True)
def a_round_to_a_batch(monkeypatch):
    monkeypatch.setattr(forecasting, "RUNS", 3)
    monkeypatch.setattr(forecasting, "BATCH_SECONDS", 0)


def replies(cast, fight):
    client, url = cast.client("gm"), reverse("api:forecast", args=[fight.id])
    found = [client.get(url).json()]
    while not found[-1]["done"]:
        found.append(client.get(url).json())
    return found


def test_batches_come_to_the_engines_forecast_and_leave_the_round_untouched(cast):
    fight = cast.fight()
    before = list(Round.objects.values()), list(Encounter.objects.values())
    found, whole = replies(cast, fight), forecast(reloaded(fight).rules, reloaded(fight).state, range(3))
    assert len(found) > 3 and [each["progress"] for each in found] == sorted(each["progress"] for each in found)
    assert {side["key"]: round(3 * side["wins"]["value"]) for side in found[-1]["sides"]} == {
        "party": 0,
        "foes": 0,
    } | whole.wins
    assert (list(Round.objects.values()), list(Encounter.objects.values())) == before


def test_a_forecast_starts_again_when_the_fight_moves_on(cast):
    fight = cast.fight()
    replies(cast, fight)
    assert len(replies(cast, fight)) == 1
    cast.game.resolve(fight)
    assert len(replies(cast, fight)) > 1


def test_a_slow_forecast_stops_early_and_says_so(cast, monkeypatch):
    monkeypatch.setattr(forecasting, "MAX_SECONDS", 1e-9)
    assert "It stopped there" in cast.page("gm", reverse("forecast", args=[cast.fight().id]))


def test_only_the_gm_has_a_forecast(cast):
    fight = cast.fight()
    for route in ("forecast", "api:forecast"):
        assert cast.client("ana").get(reverse(route, args=[fight.id])).status_code == 404
    assert ["Forecast" in cast.page(role, fight.get_absolute_url()) for role in ("gm", "ana")] == [True, False]


def test_a_gm_who_commands_a_side_has_none_until_their_orders_are_locked(cast):
    fight = cast.fight()
    Encounter.objects.update(gm_side="foes")
    assert "Lock your orders first" in cast.page("gm", reverse("forecast", args=[fight.id]))
    assert cast.client("gm").get(reverse("api:forecast", args=[fight.id])).status_code == 400


def test_a_freeform_fight_says_why_it_has_none(db):
    cast = Cast("freeform")
    assert "rules on all harm" in cast.page("gm", reverse("forecast", args=[cast.fight().id]))
