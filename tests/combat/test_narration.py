"""The drafted story of an exchange: its wordings, and what players add to it."""

import io
import json

import pytest
from django.urls import reverse

from campaigns.members.actions.personas import update_persona
from campaigns.models import Post
from characters.access.sheets import sheet_of
from characters.portable import character_json, import_character
from combat.actions.changing import reloaded
from combat.actions.committing import commit_round, undo_round
from combat.actions.declaring import declare
from combat.actions.previewing import lock_round, reword, set_override
from combat.display.narration import mark_of, narration
from combat.models import Amendment, Declaration, RoundResult
from engine.rounds.audience import PUBLIC
from engine.rounds.events import seen_by
from engine.rounds.inputs import Order, Override
from tests.combat.long_fights import commit, dice, long_fight
from web.refusals import Refusal

UNDONE = "What you wrote before undoing the round"


@pytest.fixture
def fight(cast):
    return long_fight(cast)


def draft(fight):
    return narration(reloaded(fight))


def press_reword(cast, fight, body=None):
    sent = {"body": body or draft(fight), "drafted": mark_of(draft(fight)), "digest": reloaded(fight).digest}
    return cast.client("gm").post(reverse("reword", args=[fight.id]), sent | {"round": 1})


def test_another_wording_changes_no_die_and_is_no_amendment(cast, fight):
    lock_round(cast.gm, fight, 3)
    first, rolled, digest = draft(fight), dice(fight), reloaded(fight).digest
    assert press_reword(cast, fight).status_code == 302
    second = draft(fight)
    assert second != first
    assert (dice(fight), reloaded(fight).digest, Amendment.objects.count()) == (rolled, digest, 0)
    assert commit(cast, fight).post.body == second


def test_another_wording_keeps_what_the_gm_has_typed(cast, fight):
    lock_round(cast.gm, fight, 3)
    page = press_reword(cast, fight, "Mine alone.")
    assert "\nMine alone.</textarea>" in page.text
    assert (page.context["reworded"], page.context["outdated"], page.context["draft"]) == (True, False, draft(fight))


def test_only_a_preview_can_be_reworded(cast, fight):
    with pytest.raises(Refusal, match="Preview the round first"):
        reword(cast.gm, fight)


def test_the_api_rewords(cast, fight):
    client, url = cast.client("gm"), f"/api/v1/encounters/{fight.id}/preview/"
    first, second = (client.post(url, {"step": step}, "application/json").json() for step in ("lock", "reword"))
    assert first["narration"] != second["narration"]
    assert first["digest"] == second["digest"]


@pytest.mark.parametrize("story", [None, "Mine alone."])
def test_an_undone_story_is_offered_only_if_the_gm_wrote_it(cast, fight, story):
    lock_round(cast.gm, fight)
    result = commit_round(cast.gm, fight, reloaded(fight).digest, story)
    undo_round(cast.gm, fight, result.id)
    reword(cast.gm, fight)
    assert (UNDONE in cast.page("gm", fight.get_absolute_url())) == bool(story)


def test_a_result_that_was_drafted_as_a_list_of_events_is_known_for_a_draft(cast, fight):
    result = cast.game.resolve(fight)
    listed = " ".join(event.message.say("en") for event in seen_by(result.events, PUBLIC) if not event.minor)
    Post.objects.update(body=listed)
    RoundResult.objects.update(draft_mark="")
    undo_round(cast.gm, fight, result.id)
    assert UNDONE not in cast.page("gm", fight.get_absolute_url())


def test_the_fight_s_page_tells_the_last_result_in_its_post_s_words(cast, fight):
    lock_round(cast.gm, fight)
    commit_round(cast.gm, fight, reloaded(fight).digest, "Dust flies. [secret]A trap.[/secret]")
    page = cast.page("luis", fight.get_absolute_url())
    assert "Dust flies." in page
    assert "A trap." not in page


@pytest.mark.parametrize("modifier", [500, -500])
def test_a_flourish_is_told_as_plain_text_and_only_if_the_blow_lands(cast, fight, modifier):
    ana, thug = cast.game.piece(fight, "Ana"), cast.game.piece(fight, "Thug")
    sent = {"intent": "declare", "0.action": "melee", "0.target": thug, "flourish": "A *wild*\n<b>hook</b> [[1d6]]"}
    assert cast.client("ana").post(reverse("declare", args=[fight.id, ana]), sent).status_code == 302
    lock_round(cast.gm, fight)
    rolls = (roll for event in reloaded(fight).resolution.events if event.turn == ana for roll in event.rolls)
    outcome = "success" if modifier > 0 else "failure"
    set_override(cast.gm, fight, Override(next(rolls).address, modifier=modifier, outcome=outcome))
    commit(cast, fight)
    assert ("A *wild* &lt;b&gt;hook&lt;/b&gt; [[1d6]]." in cast.page("luis")) == (modifier > 0)


@pytest.mark.parametrize("line", ["x" * 161, "[secret]Poison[/secret]"])
def test_a_flourish_is_short_and_holds_no_secret(cast, fight, line):
    with pytest.raises(Refusal) as refused:
        declare(cast.viewer("ana"), fight, cast.game.piece(fight, "Ana"), (Order("hold"),), flourish=line)
    assert (list(refused.value.reasons), Declaration.objects.count()) == (["flourish"], 0)


def test_the_api_takes_a_flourish_and_gives_it_back(cast, fight):
    client = cast.client("ana")
    url = f"/api/v1/encounters/{fight.id}/pieces/{cast.game.piece(fight, 'Ana')}/declaration/"
    client.put(url, {"orders": [{"action": "hold"}], "flourish": "Low and fast."}, "application/json")
    assert client.get(url).json()["flourish"] == "Low and fast."


def test_pronouns_reach_the_narration(cast, fight, monkeypatch):
    heard = {}
    monkeypatch.setattr("combat.display.narration.narrate", lambda *told: heard.update(told[5]) or [])
    cast.client("ana").patch(f"/api/v1/personas/{cast.ana.id}/", {"pronouns": "she"}, "application/json")
    lock_round(cast.gm, fight)
    draft(fight)
    assert [(voice.is_player, voice.pronouns) for voice in heard.values()] == [(True, "she"), (True, ""), (False, "")]


def test_pronouns_are_an_optional_key_of_a_character_s_file(cast):
    assert "pronouns" not in json.loads(character_json(cast.gm, sheet_of(cast.ana)))
    file = character_json(cast.gm, sheet_of(update_persona(cast.gm, cast.ana, pronouns="they")))
    assert import_character(cast.gm, io.BytesIO(file)).persona.pronouns == "they"
    with pytest.raises(Refusal, match="pronouns"):
        import_character(cast.gm, io.BytesIO(file.replace(b'"they"', b'"it"')))
