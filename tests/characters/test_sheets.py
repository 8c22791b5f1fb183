import pytest
from django.urls import reverse

from campaigns.members.actions.campaigns import update_campaign
from campaigns.members.actions.personas import create_persona, update_persona
from campaigns.posts.actions.rolling import RollOrder, roll_first
from characters.access.sheets import sheet_of
from characters.actions.approval import approve_sheet, award, return_sheet, submit_sheet
from characters.actions.editing import StaleSheet, save_sheet
from web.refusals import Refusal


def values(persona):
    return sheet_of(persona).values


def test_a_draft_may_break_the_rules_until_it_is_sent_to_the_gm(cast):
    viewer = cast.viewer("ana")
    persona = create_persona(viewer, name="Eva")
    save_sheet(viewer, persona, {"strength": 10})
    with pytest.raises(Refusal, match="42 spent"):
        submit_sheet(viewer, persona)


def test_the_gm_cannot_approve_a_sheet_that_changed_after_they_read_it(cast):
    viewer = cast.viewer("ana")
    persona = create_persona(viewer, name="Eva")
    read = submit_sheet(viewer, persona).version
    save_sheet(viewer, persona, {"money": 1_000_000})
    with pytest.raises(Refusal, match="has changed"):
        approve_sheet(cast.gm, persona, read)


def test_damage_dealt_while_a_player_edits_their_biography_survives_with_it(cast):
    version = sheet_of(cast.ana).version
    save_sheet(cast.gm, cast.ana, {"life": 20, "money": 5})
    form = {"version": version, "biography": "Born at sea.", "money": "0", "life": "32"}
    assert cast.client("ana").post(reverse("edit-sheet", args=[cast.ana.id]), form).status_code == 302
    assert [values(cast.ana)[key] for key in ("life", "money", "biography")] == [20, 5, "Born at sea."]


def test_a_stale_change_to_the_same_field_is_refused_by_name(cast):
    version = sheet_of(cast.ana).version
    save_sheet(cast.gm, cast.ana, {"money": 5})
    with pytest.raises(StaleSheet, match="Money has changed in the meantime, and is now: 5"):
        save_sheet(cast.viewer("ana"), cast.ana, {"money": 9}, version)


@pytest.mark.parametrize("change", [{"life": 99}, {"experience": 9}, {"strength": 9}, {"token_owed": False}])
def test_a_player_cannot_set_what_is_the_gm_s(cast, change):
    with pytest.raises(Refusal):
        save_sheet(cast.viewer("ana"), cast.ana, change)


def test_experience_is_awarded_spent_and_recorded(cast):
    award(cast.gm, [cast.ana], 7, "The mill")
    save_sheet(cast.viewer("ana"), cast.ana, {"skill_brawl": 5})
    assert values(cast.ana)["experience"] == 2
    with pytest.raises(Refusal, match="cost 6 experience"):
        save_sheet(cast.viewer("ana"), cast.ana, {"skill_brawl": 6})
    history = cast.page("ana", reverse("sheet-history", args=[cast.ana.id]))
    assert "The mill" in history
    assert "Brawl: 4 → <b>5</b>" in history


def test_a_specialisation_waits_for_the_gm(cast):
    save_sheet(cast.viewer("ana"), cast.ana, {"mark_brawl": True})
    assert not values(cast.ana)["mark_brawl"]
    return_sheet(cast.gm, cast.ana, "Not yet")
    assert "Not yet" in cast.page("ana", cast.ana.get_absolute_url())
    save_sheet(cast.viewer("ana"), cast.ana, {"mark_brawl": True})
    approve_sheet(cast.gm, cast.ana)
    assert values(cast.ana)["mark_brawl"]


def test_the_gm_s_exception_is_on_the_record_and_does_not_block_the_player(cast):
    save_sheet(cast.gm, cast.ana, {"strength": 12}, reason="A serum")
    save_sheet(cast.viewer("ana"), cast.ana, {"occupation": "Strongwoman"})
    change = sheet_of(cast.ana).changes.get(kind="overrule", reason="A serum")
    assert (change.by.username, change.differences) == ("gm", {"strength": (8, 12)})


def test_a_token_spent_on_a_roll_leaves_the_sheet(cast):
    save_sheet(cast.gm, cast.ana, {"token": True})
    order = RollOrder(check="skill_stealth", parameters={"token": True})
    assert roll_first(cast.viewer("ana"), cast.scene, cast.ana.id, order).roll.notation == "1o3d10h"
    with pytest.raises(Refusal, match="no token"):
        roll_first(cast.viewer("ana"), cast.scene, cast.ana.id, order)


def test_opening_the_sheets_opens_the_players_and_not_the_npcs(cast):
    npc = cast.game.character(None, "Miller", "", {})
    assert "Strength" not in cast.page("luis", cast.ana.get_absolute_url())
    update_campaign(cast.gm, open_sheets=True)
    assert "Strength" in cast.page("luis", cast.ana.get_absolute_url())
    assert "Strength" not in cast.page("luis", npc.get_absolute_url())


def test_a_retired_character_keeps_its_posts_and_speaks_no_more(cast):
    cast.say(cast.ana, "Farewell.")
    update_persona(cast.viewer("ana"), cast.ana, retired=True)
    assert "Farewell." in cast.page("luis")
    with pytest.raises(Refusal, match="cannot speak"):
        cast.say(cast.ana, "One more thing.")
