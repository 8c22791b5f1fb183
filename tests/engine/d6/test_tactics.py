from functools import partial

import pytest

from engine import systems
from tests.engine.tactic_positions import armed, fighter, orders_of_first

RULES = systems.load("d6").conflicts["fight"]
SWORD = armed("longsword", fighting=4, athletics=3)
BOW = armed("longbow", "small_sword", marksmanship=4, agility=4, fighting=3)
ana, foe = partial(fighter, "d6", "ana", "us"), partial(fighter, "d6", "foe", "them")
friend = partial(fighter, "d6", "bea", "us")


def actions(*pieces, **plan):
    return [order.action for order in orders_of_first("d6", *pieces, **plan)]


@pytest.mark.parametrize(
    ("square", "expected"),
    [("2,3", ["aim", "attack"]), ("9,3", ["charge"]), ("30,3", ["sprint"])],
)
def test_pressing_closes_in_by_the_quickest_way_that_pays(square, expected):
    assert actions(ana(SWORD, square="1,3"), foe(square=square)) == expected


def test_a_charge_is_made_only_where_it_pays():
    novice = armed("greatsword", fighting=2)
    assert actions(ana(SWORD, square="1,3"), foe(square="5,3")) == ["charge"]
    assert actions(ana(novice, square="1,3"), foe(square="5,3")) == ["approach", "attack"]


def test_without_a_board_only_the_first_round_has_room_for_a_charge():
    assert [actions(ana(SWORD), foe(), round=number) for number in (1, 2)] == [["charge"], ["aim", "attack"]]


@pytest.mark.parametrize(
    ("sheet", "marks", "expected"),
    [
        (SWORD, {"prone": True}, ["stand", "attack"]),
        (armed("dagger", "greatsword", fighting=4), {}, ["draw", "attack"]),
        (armed("spear", "shield", fighting=4, athletics=4), {}, ["draw", "attack"]),
        (armed("light_crossbow", marksmanship=4), {}, ["attack", "reload"]),
        (armed("heavy_crossbow", marksmanship=4), {"spent_heavy_crossbow": True}, ["slow_reload"]),
        (SWORD | {"fighting_long_blades": 4}, {}, ["attack"]),
    ],
)
def test_pressing_gets_ready_and_wastes_no_action(sheet, marks, expected):
    assert actions(ana(sheet, **marks), foe(), round=2) == expected


@pytest.mark.parametrize(("victim", "reckless"), [("bea", True), ("ana", False), ("", False)])
def test_only_someone_whom_no_foe_is_about_to_strike_is_reckless(victim, reckless):
    chosen = actions(ana(SWORD, square="1,3"), friend(square="2,2"), foe(square="2,3", attacked=victim), round=2)
    assert (chosen == ["reckless_attack"]) == reckless


def test_a_spent_hero_with_weak_blows_catches_their_breath_and_an_npc_does_not():
    sheet = armed("spear", fighting=3, endurance=3, health=2)
    assert actions(ana(sheet), foe(), round=2) == ["catch_breath"]
    assert actions(ana(sheet, rank="leader"), foe(), round=2) == ["aim", "attack"]


def test_keeping_distance_shoots_and_backs_off():
    shot, step = orders_of_first("d6", ana(BOW, square="10,3"), foe(square="14,3"), tactic="keep_distance")
    assert shot.parameters["weapon"] == "longbow" and step.parameters["square"].startswith("6,")


def test_an_archer_who_is_cornered_draws_a_blade():
    wall = [fighter("d6", f"foe{square}", "them", square=square) for square in ("1,2", "2,1", "2,2")]
    draw, blow = orders_of_first("d6", ana(BOW, square="1,1"), *wall, tactic="keep_distance")
    assert draw.parameters["weapon"] == blow.parameters["weapon"] == "small_sword"


def test_holding_ground_never_moves():
    assert actions(ana(SWORD, square="1,3"), foe(square="4,3"), tactic="hold_ground") == ["pass"]


def test_a_protector_goes_round_a_friend_to_reach_the_ward():
    between = fighter("d6", "eva", "us", square="2,3")
    pieces = ana(SWORD, square="1,3"), between, friend(square="3,3"), foe(square="30,3")
    [order] = orders_of_first("d6", *pieces, tactic="protect", ward="bea")
    assert order.parameters["square"] in ("2,2", "2,4")


def test_getting_away_stands_up_first():
    assert actions(ana(prone=True), foe(), tactic="get_away") == ["stand"]
    assert actions(ana(), foe(), tactic="get_away") == ["flee"]


def test_an_absent_player_s_wish_to_keep_out_comes_before_their_tactic():
    assert actions(ana(SWORD | {"order_absent": "careful"}), foe(), round=2) == ["aim", "attack"]
    assert actions(ana(SWORD | {"order_absent": "careful", "endurance": 3, "wounds": 1}), foe()) == ["flee"]


def test_how_hurt_someone_looks_tells_no_more_than_their_state_in_words():
    counts = [(health, injuries, wounds) for health in range(13) for injuries in range(3) for wounds in range(3)]
    pieces = [ana({"endurance": 4, "health": h, "injuries": i, "wounds": w}) for h, i, w in counts]
    looks = {(RULES.vitals(piece).state.en, RULES.hurt_level(piece)) for piece in pieces}
    assert looks == {("unhurt", 0), ("scratched", 1), ("hurt", 2), ("badly hurt", 3), ("defeated", 4)}


def test_a_wound_is_harm_and_counts_against_life_even_at_full_health():
    whole, once, twice = (ana({"endurance": 3, "wounds": wounds}) for wounds in range(3))
    assert RULES.was_harmed(whole, once) and not RULES.was_harmed(once, once)
    assert [RULES.life(piece) for piece in (whole, once, twice)] == [(9, 9), (4, 9), (1, 9)]
