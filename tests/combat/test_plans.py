import pytest
from django.urls import reverse

from combat.actions.changing import reloaded
from combat.actions.declaring import declare, direct_npcs, plan_for_npcs, set_plan, withdraw_orders
from combat.actions.previewing import lock_round
from engine.rounds.inputs import Order
from tests.cast import Cast
from web.refusals import Refusal

HOLD = (Order("hold"),)


@pytest.fixture
def cast(db):
    return Cast(tactics=True)


@pytest.fixture
def fight(cast):
    return cast.fight()


@pytest.fixture
def ana(cast, fight):
    return cast.game.piece(fight, "Ana")


@pytest.fixture
def luis(cast, fight):
    return cast.game.piece(fight, "Luís")


@pytest.fixture
def thugs(cast, fight):
    return [cast.game.piece(fight, "Thug", index) for index in (0, 1)]


def test_a_plan_goes_with_a_declaration_and_outlasts_a_change_of_orders(cast, fight, ana):
    declare(cast.viewer("ana"), fight, ana, HOLD, plan={"tactic": "hold_ground"})
    declare(cast.viewer("ana"), fight, ana, (Order("melee"),), plan={"call_back_now": True})
    declare(cast.viewer("ana"), fight, ana, HOLD)
    assert reloaded(fight).inputs.plans == {ana: {"tactic": "hold_ground", "call_back_now": True}}


@pytest.mark.parametrize(
    ("plan", "field"),
    [({"tactic": "dance"}, "plan.tactic"), ({"tactic": "protect"}, "plan.ward"), ({"target": ""}, "plan")],
)
def test_a_bad_plan_is_refused_with_its_orders(cast, fight, ana, plan, field):
    with pytest.raises(Refusal) as refused:
        declare(cast.viewer("ana"), fight, ana, HOLD, plan=plan)
    assert list(refused.value.reasons) == [field]
    assert not reloaded(fight).declarations


def test_a_plan_changed_after_the_preview_goes_on_the_record(cast, fight, thugs, luis):
    set_plan(cast.gm, fight, thugs[0], {"tactic": "hold_ground"})
    lock_round(cast.gm, fight)
    set_plan(cast.gm, fight, thugs[0], {"tactic": "hold_ground", "target": luis})
    (amendment,) = reloaded(fight).round.amendments.all()
    assert amendment.text.en.endswith("Target: Their own choice → Luís")


def test_a_plan_alone_aims_an_npc_without_declaring_for_it(cast, fight, thugs, luis):
    assert plan_for_npcs(cast.gm, fight, {"target": luis}, "foes") == []
    now = reloaded(fight)
    assert [(now.chosen[thug].target, now.has_declared(thug)) for thug in thugs] == [(luis, False)] * 2


def test_taking_orders_back_keeps_the_plan(cast, fight, thugs, luis):
    for thug in thugs:
        declare(cast.gm, fight, thug, HOLD, plan={"target": luis})
    withdraw_orders(cast.gm, fight, thugs[0])
    assert list(reloaded(fight).inputs.declarations) == [thugs[1]]
    direct_npcs(cast.gm, fight, "", "")
    assert reloaded(fight).inputs.declarations == {}
    assert reloaded(fight).inputs.plans == {thug: {"target": luis} for thug in thugs}


def test_the_api_describes_takes_and_gives_a_plan(cast, fight, ana, luis):
    client, url = cast.client("ana"), reverse("api:declaration", args=[fight.id, ana])

    def put(body):
        return client.put(url, body, content_type="application/json")

    offer = client.get(url).json()
    assert [field["key"] for field in offer["plan_fields"]] == list(offer["plan"])
    assert put({"plan": {"tactic": "protect", "ward": luis}}).status_code == 200
    assert not reloaded(fight).has_declared(ana)
    assert put({"orders": [{"action": "hold"}], "plan": {"call_back_life": "2"}}).status_code == 200
    assert client.get(url).json()["plan"] == offer["plan"] | {"tactic": "protect", "ward": luis, "call_back_life": "2"}
    assert [put(body).status_code for body in ({}, {"plan": {"tactic": 3}}, {"plan": {"x": 1}})] == [400] * 3
