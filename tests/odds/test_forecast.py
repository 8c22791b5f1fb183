import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.pace.actions.pacing import PaceSettings, set_pace
from combat import forecasting
from combat.actions.changing import reloaded
from combat.actions.declaring import plan_for_npcs
from combat.models import Encounter, Round
from engine.forecast import forecast, percentile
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
    now = reloaded(fight)
    found, whole = replies(cast, fight), forecast(now.rules, now.state, range(3), now.players, tempo=1)
    assert found[-1]["duration"]["exchanges"] == percentile(whole.exchanges, 50)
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


def lineup(cast, copies):
    thug = cast.game.character(None, "Thug", "", cast.sheet)
    sent = {f"{cast.ana.id}-joins": "on", f"{thug.id}-copies": copies, f"{thug.id}-side": "foes"}
    return thug, sent | {f"{persona.id}-side": "party" for persona in (cast.ana, cast.luis)} | {"intent": "forecast"}


def test_the_form_says_how_a_fight_would_go_and_starts_nothing(cast, monkeypatch):
    monkeypatch.setattr(forecasting, "BATCH_SECONDS", 60)
    url, sent = reverse("new-fight", args=[cast.scene.id]), lineup(cast, 8)[1]
    with CaptureQueriesContext(connection) as queries:
        page = " ".join(cast.client("gm").post(url, sent).text.split())
    assert "Victory: Foes" in page and "if each takes two" in page
    assert not Encounter.objects.exists()
    assert not [q for q in queries if "campaigns_" in q["sql"] and ("UPDATE" in q["sql"] or "INSERT" in q["sql"])]


@pytest.mark.parametrize(("copies", "said"), [(0, "at least two sides"), (21, "20 copies at most")])
def test_the_form_says_why_it_has_no_forecast(cast, copies, said):
    url = reverse("new-fight", args=[cast.scene.id])
    assert said in cast.client("gm").post(url, lineup(cast, copies)[1], headers={"HX-Request": "true"}).text


def test_days_follow_the_hours_to_act_and_the_days_off(cast, monkeypatch):
    monkeypatch.setattr(forecasting, "BATCH_SECONDS", 60)
    set_pace(cast.gm, PaceSettings(hours=48, days_off=[0, 1, 2, 3, 4, 5]))
    thug = lineup(cast, 0)[0]
    entries = [{"persona": cast.ana.id, "side": "party"}, {"persona": thug.id, "side": "foes", "copies": 8}]
    url = reverse("api:forecast-new-fight", args=[cast.scene.id])
    found = cast.client("gm").post(url, {"entries": entries}, content_type="application/json").json()
    assert found["done"] and not found["duration"]["assumed"]
    assert found["duration"]["days"] == 14 * found["duration"]["exchanges"]
    assert cast.client("ana").post(url, {"entries": entries}, content_type="application/json").status_code == 404


def test_a_forecast_follows_the_plans_sent_in_this_round(db):
    cast = Cast(tactics=True)
    fight = cast.fight()
    plan_for_npcs(cast.gm, fight, {"tactic": "get_away"})
    found = replies(cast, fight)[-1]
    assert (found["sides"][0]["wins"]["value"], found["duration"]["exchanges"], found["deadly"]["value"]) == (1, 1, 0)
