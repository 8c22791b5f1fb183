"""A player reads their own sheet, so a blind roll must leave the same mark on it however it went."""

import pytest

from campaigns.posts.actions.rolling import RollOrder, roll_first
from characters.access.sheets import sheet_of
from characters.actions.calls import Call, answer_call, call_for_check
from engine import systems
from engine.contract.checks import Attempt
from engine.dice import SecureDice
from tests.cast import Cast


def test_a_hero_point_put_on_a_blind_check_is_spent_however_it_goes(db):
    cast = Cast("d10")
    call = call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "vigor"}, difficulty=-99, seen="blind"))
    answer_call(cast.viewer("ana"), call, call.answers.get().id, {"hero": True})
    for difficulty in (-99, 999):
        order = RollOrder(check="vigor", difficulty=difficulty, parameters={"hero": True})
        roll_first(cast.viewer("ana"), cast.scene, cast.ana.id, order, "blind")
    history = [change.differences for change in sheet_of(cast.ana).changes.filter(kind="play")]
    assert history == [{"hero_spent": (spent, spent + 1)} for spent in (2, 1, 0)]


@pytest.mark.parametrize("name", ["d10", "ryf", "d6", "freeform"])
def test_no_system_s_blind_check_changes_the_sheet_by_its_result(name):
    rules = systems.load(name)
    sheet = rules.sheets.filled({"token": True})
    everything = {field.key: True for field in rules.checks.fields() if field.kind == "flag"}
    for check in rules.checks.checks():
        easy, hard = (Attempt(check.key, target, parameters=everything, blind=True) for target in (-99, 999))
        if not rules.checks.problems(sheet, easy):
            changes = [rules.checks.roll(sheet, attempt, SecureDice()).changes for attempt in (easy, hard)]
            assert changes[0] == changes[1], check.key
