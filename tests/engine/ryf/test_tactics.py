from functools import partial

import pytest

from tests.engine.tactic_positions import armed, fighter, orders_of_first

GUN = armed("revolver", "knife", skill_range_weapons=3, skill_body_weapons=3)
ana, foe = partial(fighter, "ryf", "ana", "us"), partial(fighter, "ryf", "foe", "them")


def order(*pieces, **plan):
    return orders_of_first("ryf", *pieces, **plan)[0]


def test_pressing_takes_the_best_weapon_and_not_the_one_in_hand():
    chosen = order(ana(GUN | {"in_hand": "knife"}), foe())
    assert (chosen.action, chosen.parameters["weapon"]) == ("ranged", "revolver")


@pytest.mark.parametrize(("knives", "action"), [(1, "melee"), (2, "ranged")])
def test_nobody_throws_their_last_blade(knives, action):
    thrower = armed(*["knife"] * knives, skill_range_weapons=5, skill_body_weapons=1)
    assert order(ana(thrower, square="1,3"), foe(square="4,3")).action == action


@pytest.mark.parametrize(
    ("rank", "opened", "spent"),
    [("hero", False, False), ("hero", True, True), ("leader", False, True), ("minion", True, False)],
)
def test_a_token_is_spent_only_from_an_open_purse(rank, opened, spent):
    piece = ana(GUN | {"token": True, "order_spend_token": opened}, rank=rank)
    assert order(piece, foe()).parameters.get("token", False) == spent


def test_a_medic_at_half_life_treats_themself_rather_than_strike_feebly():
    medic = {"skill_medicine": 5, "life": 10}
    assert order(ana(medic), foe()).action == "first_aid"
    assert order(ana(medic | {"treated_today": True}), foe()).action == "melee"


def test_keeping_distance_shoots_until_caught_and_then_changes_weapon():
    shooter = ana(GUN, square="10,3")
    assert order(shooter, foe(square="20,3"), tactic="keep_distance").parameters["weapon"] == "revolver"
    assert order(shooter, foe(square="11,3"), tactic="keep_distance").parameters["weapon"] == "knife"


def test_holding_ground_strikes_only_those_beside_it():
    assert order(ana(square="1,3"), foe(square="4,3"), tactic="hold_ground").action == "hold"
    assert order(ana(square="1,3"), foe(square="2,3"), tactic="hold_ground").parameters["fallback"] == "none"


@pytest.mark.parametrize(("square", "action"), [("35,3", "move"), ("12,3", "melee")])
def test_a_protector_joins_the_ward_and_meets_whoever_comes_near(square, action):
    pieces = ana(square="5,3"), fighter("ryf", "bea", "us", square="9,3"), foe(square=square)
    assert order(*pieces, tactic="protect", ward="bea").action == action


def test_an_absent_player_s_wish_to_keep_out_comes_before_their_tactic():
    piece = ana(GUN | {"order_absent": "hold"})
    assert order(piece, foe()).action == "hold"
    assert order(piece, foe(), tactic="get_away").action == "flee"
