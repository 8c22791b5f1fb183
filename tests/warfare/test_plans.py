"""Battles in a campaign that uses tactics: one-message deployment, and the battle plan."""

import pytest
from django.urls import reverse

from combat.actions.declaring import declare
from engine.rounds.inputs import NO_ORDER, Order
from tests.cast import Cast
from tests.warfare.war import FOOT, War, found
from warfare.forms.orders import OrderSheet

CREW = {"type": "engineers", "training": "veteran", "warfare": 6, "gear_small_catapult": 1}


@pytest.fixture
def cast(db):
    return Cast("d6", tactics=True)


@pytest.fixture
def siege(cast):
    """Ana's Reds against the GM's castle, before deployment."""
    reds = found(cast.game, cast.users["ana"], "Reds", {"Red foot": FOOT | {"gear_ladders": 1}, "Red crew": CREW})
    return War(cast.game, reds, found(cast.game, None, "Blues", {"Blue foot": FOOT}), "castle").start()


def orders_page(war, side="attacker"):
    return reverse("declare", args=[war.encounter.id, war.general(side)])


def test_the_plain_form_deploys_offers_terms_aims_and_sets_the_plan_at_once(cast, siege):
    sent = {"intent": "declare", "plan.tactic": "skirmish", "0.action": "place", "0.drawn-for": "place"}
    sent |= {"0.square": "10,20", "0.first_order": "defend", "1.action": "place", "2.action": "ride"}
    sent |= {"3.action": "offer", "3.drawn-for": "offer", "3.terms": "Open up.", "4.action": "hold"}
    assert cast.client("ana").post(orders_page(siege), sent).status_code == 302
    siege.resolve()
    state = siege.fight.state
    assert state.phase == "parley" and state.piece(siege.id("Red foot")).marks["order"] == ({"action": "defend"},)
    assert "Waiting for Reds general and Blues general" in cast.page("gm", siege.encounter.get_absolute_url())
    result = siege.resolve()
    assert siege.fight.state.phase == "orders"
    assert not any(event.message.key.startswith(("war.gate-", "war.engine-")) for event in result.events)
    assert siege.fight.chosen[siege.general("attacker")].plan["tactic"] == "skirmish"


def test_the_orders_page_shows_what_the_plan_will_order_without_writing_it_in(cast, siege):
    siege.resolve()
    fight = siege.fight
    assert not any(order.action for order in OrderSheet(fight, fight.declarers[siege.general("attacker")], None).orders)
    assert "Red foot · Run to" in cast.page("ana", orders_page(siege))
    redrawn = cast.client("ana").post(orders_page(siege), {"intent": "redraw", "plan.tactic": "withdraw"}).text
    assert "Red foot · Retreat" in redrawn and "Red foot · Run to" not in redrawn


def test_an_unknown_plan_is_refused_beside_its_field(cast, siege):
    siege.resolve()
    response = cast.client("ana").post(orders_page(siege), {"intent": "declare", "plan.tactic": "press"})
    assert response.status_code == 400 and not siege.fight.declarations


def test_the_gm_has_nothing_to_declare_and_neither_side_reads_the_other_s_plan(cast, siege):
    siege.resolve()
    declare(cast.viewer("ana"), siege.encounter, siege.general("attacker"), (), plan={"tactic": "skirmish"})
    gm, ana = (cast.page(role, siege.encounter.get_absolute_url()) for role in ("gm", "ana"))
    assert "Follows the plan" in gm and "Waiting for" not in gm
    assert "Battle plan: Hold" in gm and "Skirmish" not in gm
    assert "Battle plan: Skirmish" in ana and "Battle plan: Hold" not in ana


def test_a_tap_with_a_reloading_crew_says_so_and_writes_nothing(siege):
    siege.resolve()
    fight = siege.fight
    tap = {"select": siege.id("Red crew"), "tap": str(fight.state.piece(siege.id("Blue foot")).square)}
    sheet = OrderSheet(fight, fight.declarers[siege.general("attacker")], tap)
    assert sheet.notice == "Red crew is reloading this round." and not any(order.action for order in sheet.orders)


def test_the_scene_s_panel_shows_what_is_left_of_a_gate(cast, siege):
    siege.declare("attacker", Order("place"), Order("place"), Order("ride"), NO_ORDER, Order("hold"))
    siege.resolve()
    siege.mark("gate:12,8", 13)
    assert "Gate at 12,8: 7/20" in cast.page("ana", siege.scene.get_absolute_url())
    siege.mark("gate:12,8", 20)
    assert "Gate at 12,8: broken" in cast.page("ana", siege.scene.get_absolute_url())


def test_a_program_deploys_as_it_always_has_and_may_add_a_plan(cast, siege):
    client, general = cast.client("ana"), siege.general("attacker")
    url = reverse("api:declaration", args=[siege.encounter.id, general])
    assert client.get(url).json()["plan"]["tactic"] == "storm"
    orders = [{"action": "place", "parameters": {"square": "10,20"}}, {"action": "place"}, {"action": "ride"}]
    for body in ({"orders": orders}, {"plan": {"tactic": "withdraw"}}):
        assert client.put(url, body, content_type="application/json").status_code == 200
    siege.resolve()
    assert str(siege.fight.state.piece(siege.id("Red foot")).square) == "10,20"
    assert {order["action"] for order in client.get(url).json()["orders"]} == {"retreat"}
