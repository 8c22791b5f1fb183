"""Life and other tracks, when their maximum moves."""

import pytest

from campaigns.rules.actions import set_house_rules
from characters.access.sheets import sheet_of, values_of
from characters.actions.downtime import undo_downtime
from characters.actions.editing import save_sheet
from engine import systems
from tests.cast import Cast
from tests.characters.test_downtime import rest


def bars(cast):
    campaign = cast.gm.campaign
    vitals = campaign.rules.sheets.vitals(values_of(campaign, sheet_of(cast.ana)))
    return {bar.key: (bar.value, bar.maximum) for bar in vitals.bars}


@pytest.mark.parametrize(
    ("system", "score", "track"),
    [
        ("d10", "constitution", "life"),
        ("ryf", "resistance", "life"),
        ("d6", "endurance", "health"),
        ("freeform", "number_strength", "track_hit_points"),
    ],
)
def test_a_track_follows_a_score_that_the_gm_changes(db, system, score, track):
    cast = Cast(system)

    def after(**changes):
        save_sheet(cast.gm, cast.ana, changes)
        return bars(cast)[track]

    low, high = after(**{score: 2}), after(**{score: 4})
    assert low[0] == low[1] < high[0] == high[1]
    assert after(**{score: 2}) == low
    assert after(**{score: 4, track: high[1] - 1}) == (high[1] - 1, high[1])
    assert after(**{score: 2}) == low
    after(**{track: 1})
    assert after(**{score: 4}) == (7 if system == "d6" else 1, high[1])
    after(**{track: 0})
    assert after(**{score: 5})[0] == 0


def test_power_points_follow_a_granted_power_and_a_house_rule_about_it(db):
    cast = Cast("d10")
    power, *others = systems.load("d10").house_rules["powers"]
    save_sheet(cast.gm, cast.ana, {power["attribute"]: 2, "constitution": 3})
    save_sheet(cast.gm, cast.ana, {"powers": ({"key": "p", "power": power["key"], "level": 0},)})
    assert bars(cast)["power_points"] == (20, 20)
    other = "wisdom" if power["attribute"] != "wisdom" else "intelligence"
    save_sheet(cast.gm, cast.ana, {other: 3})
    set_house_rules(cast.gm, {"powers": (power | {"attribute": other}, *others)})
    assert bars(cast)["power_points"] == (30, 30)
    assert sheet_of(cast.ana).changes.first().reason == "House rules"


def test_a_track_cut_by_a_house_rule_is_cut_on_the_stored_sheet(db):
    cast = Cast("freeform")
    save_sheet(cast.gm, cast.ana, {"track_hit_points": 8})
    (track,) = cast.gm.campaign.rules.house_rules["tracks"]
    set_house_rules(cast.gm, {"tracks": (track | {"formula": "5"},)})
    assert sheet_of(cast.ana).values["track_hit_points"] == 5


def test_undoing_a_rest_after_a_change_of_maximum_keeps_the_wound(cast):
    save_sheet(cast.gm, cast.ana, {"life": 11})
    downtime = rest(cast, [cast.ana])
    save_sheet(cast.gm, cast.ana, {"resistance": 9})
    undo_downtime(cast.gm, downtime)
    assert bars(cast)["life"] == (11, 36)
