import pytest
from django.http import Http404
from django.urls import reverse

from accounts.notifications.actions import latest
from characters.access.sheets import sheet_of, values_of
from characters.actions.editing import save_sheet
from characters.actions.trading import give
from engine import systems
from tests.cast import Cast
from web.refusals import Refusal

ARM = systems.load("d10").house_rules["weapons"][0]["key"]


def values(cast, persona):
    return values_of(cast.gm.campaign, sheet_of(persona))


def hand_over(cast, amounts, role="ana"):
    give(cast.viewer(role), cast.ana, cast.luis.id, amounts, sheet_of(cast.ana).version)


def test_money_passes_by_amount_and_shows_on_both_histories(cast):
    save_sheet(cast.gm, cast.ana, {"money": 50})
    hand_over(cast, {"money": 20})
    changes = [sheet_of(persona).changes.first() for persona in (cast.ana, cast.luis)]
    assert [(change.reason, change.differences) for change in changes] == [
        ("Given to Luís", {"money": (50, 30)}),
        ("Received from Ana", {"money": (0, 20)}),
    ]


@pytest.mark.parametrize("amounts", [{"money": 51}, {"money": -1}, {"life": 1}, {"gear.0": 1}, {}])
def test_nobody_gives_what_they_do_not_have_or_takes_by_giving(cast, amounts):
    save_sheet(cast.gm, cast.ana, {"money": 50})
    with pytest.raises(Refusal):
        hand_over(cast, amounts)
    assert (values(cast, cast.ana)["money"], values(cast, cast.luis)["money"]) == (50, 0)


def test_only_the_givers_player_or_the_gm_gives(cast):
    save_sheet(cast.gm, cast.ana, {"money": 50})
    with pytest.raises(Http404):
        hand_over(cast, {"money": 5}, "luis")
    cast.fight()
    with pytest.raises(Refusal, match="During a fight"):
        hand_over(cast, {"money": 5})
    hand_over(cast, {"money": 5}, "gm")
    assert values(cast, cast.luis)["money"] == 5


def test_a_stack_splits_and_joins_the_receivers_own(cast):
    gear = ({"item": "Rope", "quantity": 1}, {"item": "Flares", "quantity": 5})
    save_sheet(cast.gm, cast.ana, {"gear": gear})
    save_sheet(cast.gm, cast.luis, {"gear": ({"item": "Flares", "quantity": 1},)})
    hand_over(cast, {"gear.0": 1, "gear.1": 2})
    assert values(cast, cast.ana)["gear"] == ({"item": "Flares", "quantity": 3},)
    assert values(cast, cast.luis)["gear"] == ({"item": "Flares", "quantity": 3}, {"item": "Rope", "quantity": 1})


def test_giving_away_the_weapon_in_hand_empties_the_hand(db):
    cast = Cast("d6", {"weapons": ({"weapon": "longsword"},), "in_hand": "longsword"})
    hand_over(cast, {"weapons.0": 1})
    assert [values(cast, cast.ana)[key] for key in ("weapons", "in_hand")] == [(), ""]
    assert len(values(cast, cast.luis)["weapons"]) == 2


def test_a_weapon_keeps_its_wear_and_arrives_put_away(db):
    cast = Cast("d10")
    save_sheet(cast.gm, cast.ana, {"weapons": ({"key": "a", "item": ARM, "wear": 7, "ready": True},)})
    hand_over(cast, {"weapons.0": 1})
    (row,) = values(cast, cast.luis)["weapons"]
    assert (row["item"], row["wear"], row["ready"]) == (ARM, 7, False)


def test_an_overloaded_receiver_refuses_and_only_the_gm_hears_the_numbers(db):
    cast = Cast("d10")
    save_sheet(cast.gm, cast.ana, {"rations": 10})
    save_sheet(cast.gm, cast.luis, {"rations": 40})
    with pytest.raises(Refusal, match=r"^Luís cannot take that now\.$"):
        hand_over(cast, {"rations": 10})
    with pytest.raises(Refusal, match="13"):
        hand_over(cast, {"rations": 10}, "gm")
    assert values(cast, cast.ana)["rations"] == 10


def test_someone_overloaded_can_shed_part_of_the_load(db):
    cast = Cast("d10")
    save_sheet(cast.gm, cast.ana, {"rations": 80})
    hand_over(cast, {"rations": 8})
    assert values(cast, cast.luis)["rations"] == 8


def test_a_hidden_giver_is_not_named_and_a_hidden_receiver_cannot_be_found(cast):
    spy = cast.game.character(None, "Spy", "", {"money": 9}, hidden=True)
    give(cast.gm, spy, cast.ana.id, {"money": 9}, sheet_of(spy).version)
    assert sheet_of(cast.ana).changes.first().reason == "Received from someone"
    with pytest.raises(Refusal, match="Choose who gets it"):
        give(cast.viewer("ana"), cast.ana, spy.id, {"money": 1}, sheet_of(cast.ana).version)


def test_a_form_sent_twice_gives_once(cast):
    save_sheet(cast.gm, cast.ana, {"money": 50})
    form = {"to": cast.luis.id, "money": 20, "version": sheet_of(cast.ana).version}
    replies = [cast.client("ana").post(reverse("give", args=[cast.ana.id]), form) for _ in range(2)]
    assert replies[0].status_code == 302
    assert "The sheet has changed since you opened it" in replies[1].text
    assert values(cast, cast.luis)["money"] == 20


def test_a_gift_notifies_its_receiver_or_for_an_npc_the_gm(cast):
    def told(role):
        return [(notice.text, notice.excerpt) for _, notice in latest(cast.viewer(role).user) if "given" in notice.text]

    miller = cast.game.character(None, "Miller", "", {})
    save_sheet(cast.gm, cast.ana, {"money": 50})
    hand_over(cast, {"money": 20})
    give(cast.viewer("ana"), cast.ana, miller.id, {"money": 1}, sheet_of(cast.ana).version)
    assert told("luis") == [("Luís has been given something", "Received from Ana")]
    assert told("gm") == [("Miller has been given something", "Received from Ana")]
    assert told("ana") == []
