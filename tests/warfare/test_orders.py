"""Writing orders by tapping, and what a GM who commands a side may see."""

import re

import pytest
from django.urls import reverse
from msgspec.structs import replace

from combat.access.encounters import commands
from combat.actions.changing import store_state
from combat.actions.previewing import add_ruling, lock_round, reopen_round
from combat.board.sights import as_it_stands
from engine.board import Square
from engine.rounds.inputs import Order, Ruling
from engine.systems.d6 import war as rules
from tests.warfare.war import FOOT, GENERAL, SCOUTS, War, found
from warfare.actions.planning import Levy, set_army
from warfare.forms.orders import OrderSheet


def after(war, *steps):
    """The attacker's orders after each step, sent as the page sends them."""
    fight, sent = war.fight, {}
    for step in steps:
        sheet = OrderSheet(fight, fight.declarers[war.general("attacker")], sent | step)
        sent = {"selected": sheet.selected.id}
        for index, order in enumerate(sheet.orders):
            sent |= {f"{index}.{key}": value for key, value in order.parameters.items()}
            sent |= {f"{index}.action": order.action, f"{index}.drawn-for": order.action}
    return sheet


def given(sheet):
    return [(order.action, order.parameters.get("square")) for order in sheet.orders if order.action]


@pytest.mark.parametrize(
    ("unit", "square", "order"),
    [
        ("Red foot", "12,16", ("move", "12,16")),
        ("Red foot", "12,10", ("run", "12,10")),
        ("Red foot", "12,6", ("charge", None)),
        ("Red scouts", "12,6", ("ambush", None)),
    ],
)
def test_a_tap_gives_the_order_that_suits_the_unit_and_the_square(war, unit, square, order):
    assert given(after(war, {"select": war.id(unit), "tap": square})) == [order]


def test_a_second_square_corrects_the_first_and_a_foe_adds_an_attack(war):
    sheet = after(war, {"select": war.id("Red foot"), "tap": "12,16"}, {"tap": "12,7"}, {"tap": "12,6"})
    assert given(sheet) == [("run", "12,7"), ("attack", None)]
    assert rules.difficulties(sheet.rules, sheet.state, sheet.orders) == {0: 3, 1: 6}


def test_a_full_list_says_so_and_loses_nothing(war):
    steps = [{"add": action} for action in ("defend", "ready", "regroup", "brace", "surrender", "retreat")]
    sheet = after(war, {"select": war.id("Red foot")}, *steps)
    assert len(given(sheet)) == 5 and "no orders left" in sheet.notice


def test_giving_up_is_one_button_and_says_what_it_means(cast, war):
    url = reverse("declare", args=[war.encounter.id, war.general("attacker")])
    page = cast.client("ana").post(url, {"give-up": "1"}).text
    assert "the enemy wins" in page and 'value="give_up" selected' in page


def test_a_formation_is_one_button(war):
    (order, *_) = after(war, {"select": war.id("Red foot"), "form": "wedge"}).orders
    assert (order.action, order.parameters["formation"]) == ("formation", "wedge")


def test_a_drafted_order_is_told_in_words_and_asks_nothing_that_has_no_use(cast, war):
    url = reverse("declare", args=[war.encounter.id, war.general("attacker")])
    page = cast.client("ana").post(url, {"select": war.id("Red foot"), "tap": "12,6"}).text
    assert "Noted: Red foot · Charge: Blue foot." in page and 'name="0.target"' in page
    assert 'name="0.drop"' not in page and 'name="0.gear"' not in page


def test_a_unit_that_is_put_in_cover_tries_to_hide_until_it_is_moved_out(plan):
    plan.start()
    start = {
        "select": plan.id("Red scouts"),
        "tap": "3,20",
        "0.action": "place",
        "1.action": "place",
        "2.action": "ride",
    }
    assert after(plan, start).orders[1].parameters["hide"]
    assert not after(plan, start, {"tap": "9,20"}).orders[1].parameters["hide"]


def test_the_deployment_is_told_side_by_side_without_the_hidden(war):
    story = war.scene.posts.order_by("position").first().body
    assert set(re.findall(r"(?:Red|Blue) (?:foot|scouts)", story)) == {"Red foot", "Blue foot"}


def test_the_map_shows_the_last_round_until_the_reader_has_new_orders(cast, war):
    war.declare("attacker", Order("retreat", {"unit": war.id("Red foot")}))
    war.resolve()
    assert [arrow.start for arrow in as_it_stands(cast.viewer("luis"), war.fight).arrows] == ["12,19"]
    war.declare("defender", Order("defend", {"unit": war.id("Blue foot")}))
    assert not as_it_stands(cast.viewer("luis"), war.fight).arrows


def test_a_commander_is_not_asked_to_refuse_their_own_terms(cast, plan):
    plan.start().resolve()
    plan.declare("attacker", Order("offer", {"outcome": "truce", "terms": "Go home."}))
    plan.resolve()
    ana, luis = (
        cast.page(role, reverse("declare", args=[plan.encounter.id, plan.general(side)]))
        for role, side in (("ana", "attacker"), ("luis", "defender"))
    )
    assert "Wait for their answer" in ana and "Refuse, and give battle" in luis
    assert "Reds general awaits an answer." in plan.resolve().post.body


def test_a_hidden_foe_makes_no_difference_to_a_tap(war):
    fight = war.fight
    assert rules.order_toward(fight.rules, fight.state, war.id("Blue foot"), Square(3, 20)).action == "run"


def test_an_enemy_token_shows_no_health_leader_or_standing_order(cast, war):
    def token(role):
        return next(t for t in as_it_stands(cast.viewer(role), war.fight).tokens if t.name == "Red foot")

    assert (token("ana").life, token("ana").notes) == (1, ("Infantry · Veteran", "With Reds general"))
    for role in ("luis", "spectator"):
        assert (token(role).life, token(role).notes) == (None, ("Infantry",))


def test_the_gm_is_asked_about_a_battle_in_which_nothing_happens(cast, war):
    war.resolve(3)
    assert "You can end the battle" in cast.page("gm", war.encounter.get_absolute_url())
    assert "You can end the battle" not in cast.page("ana", war.encounter.get_absolute_url())


@pytest.fixture
def against_gm(cast):
    """Ana has hidden her scouts, and has an NPC for a lieutenant."""
    reds = found(cast.game, cast.users["ana"], "Reds", {"Red foot": FOOT, "Red scouts": SCOUTS})
    war = War(cast.game, reds, found(cast.game, None, "Blues", {"Blue foot": FOOT}))
    aide = cast.game.character(None, "Aide", "", GENERAL)
    set_army(cast.gm, war.battle, "attacker", Levy(reds.holder_id, [u.id for u in reds.sheet.units], [aide.id]))
    war.start()
    war.declare("attacker", Order("place"), Order("place", {"square": "3,20", "hide": True}), *[Order("ride")] * 2)
    war.first = war.resolve()
    war.resolve()
    return war


def test_a_gm_in_command_sees_the_other_side_only_while_the_round_is_locked(cast, against_gm):
    war = against_gm
    ids = [war.encounter.id]
    pages = [reverse(name, args=ids) for name in ("encounter", "add-ruling", "api:encounter")]
    pages += [reverse("round-result", args=[*ids, war.first.id]), reverse("replay", args=ids) + "?step=1"]

    def sightings():
        return ["Red scouts" in cast.page("gm", url) for url in pages]

    assert sightings() == [False] * 5
    lock_round(cast.gm, war.encounter)
    add_ruling(cast.gm, war.encounter, Ruling(war.id("Red scouts"), harm=1))
    assert sightings() == [True] * 5
    reopen_round(cast.gm, war.encounter)
    assert sightings() == [False] * 5


def test_viewing_as_the_enemy_commander_is_no_way_round_playing_blind(cast, against_gm):
    gm, ana = cast.client("gm"), cast.campaign.memberships.get(user=cast.users["ana"])
    gm.post(reverse("view-as", args=[cast.campaign.id]), {"member": ana.id})
    page = gm.get(against_gm.encounter.get_absolute_url()).text
    assert "as ana does" in page and "Red foot" in page and "Red scouts" not in page


def test_an_npc_lieutenant_facing_the_gm_takes_orders_from_its_sides_player(cast, against_gm):
    fight = against_gm.fight
    aide = fight.declarers[against_gm.id("Aide")]
    assert [commands(cast.viewer(role), fight, aide) for role in ("ana", "luis", "gm")] == [True, False, False]


def test_an_enemys_formation_is_in_plain_sight(cast, war):
    fight = war.fight
    foot = fight.stored.piece(war.id("Red foot"))
    marks = foot.marks | {"formation": "wedge", "shaken": 1}
    store_state(fight, fight.stored.with_piece(replace(foot, marks=marks)))
    page = cast.page("luis", war.encounter.get_absolute_url())
    assert "Wedge" in page and "Shaken" not in page


def test_an_army_without_leaders_is_said_to_be_so(cast, war):
    add_ruling(cast.gm, war.encounter, Ruling(war.general("attacker"), harm=99))
    war.resolve()
    assert "Nobody is left to give this army orders" in cast.page("ana", war.encounter.get_absolute_url())
