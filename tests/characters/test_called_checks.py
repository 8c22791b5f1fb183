import re

import pytest
from django.http import Http404
from django.urls import reverse

from campaigns.models import LoggedRoll
from characters.actions.calls import Call, answer_call, call_for_check
from characters.actions.editing import save_sheet
from tests.cast import Cast
from web.refusals import Refusal


def test_a_player_answers_with_one_tap_and_a_second_rolls_nothing(cast):
    call = call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "skill_notice"}, difficulty=15))
    for _ in range(2):
        cast.client("ana").post(reverse("answer-call", args=[call.id, call.answers.get().id]))
    assert LoggedRoll.objects.get().roll.target == 15
    assert "Notice" in cast.page("luis")


def test_a_hidden_difficulty_is_shown_to_no_player_before_or_after(cast):
    call = call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "strength"}, difficulty=987, difficulty_shown=False))
    assert not re.search(r"\b987\b", cast.page("ana").split("<main")[1].split('id="composer"')[0])
    answer_call(cast.viewer("ana"), call, call.answers.get().id)
    assert "<b>987</b>" in cast.page("gm")
    assert "<b>987</b>" not in cast.page("ana")
    assert cast.client("ana").get(reverse("api:rolls", args=[cast.campaign.id])).json()["results"][0]["target"] is None


def test_nobody_answers_for_another_player(cast):
    call = call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "strength"}))
    with pytest.raises(Http404):
        answer_call(cast.viewer("luis"), call, call.answers.get().id)


def test_an_opposed_check_names_its_winner(cast):
    checks = {cast.ana.id: "skill_stealth", cast.luis.id: "skill_notice"}
    call_for_check(cast.gm, cast.scene, Call(checks, "opposed"), roll_now=True)
    best = cast.campaign.rules.checks.winners([each.roll for each in LoggedRoll.objects.order_by("position")])
    said = {(0,): "Ana wins.", (1,): "Luís wins.", (0, 1): "A tie: Ana, Luís.", (): "Nobody succeeds."}[best]
    assert said in cast.page("spectator")


def test_an_extended_check_keeps_its_progress_between_posts(cast):
    call = call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "strength"}, "extended", difficulty=2, needed=2))
    answer_call(cast.viewer("ana"), call, call.answers.get().id)
    assert "1/2" in cast.page("ana")
    answer_call(cast.gm, call, call.answers.get().id)
    assert "Ana gets there, with 2 of 2 tries." in cast.page("luis")
    with pytest.raises(Refusal, match="already been made"):
        answer_call(cast.gm, call, call.answers.get().id)


def test_a_contest_can_be_finished_in_a_campaign_that_has_lost_its_gm(cast):
    call = call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "strength", cast.luis.id: "strength"}, "opposed"))
    cast.campaign.memberships.filter(role="gm").delete()
    for role, persona in (("ana", cast.ana), ("luis", cast.luis)):
        answer_call(cast.viewer(role), call, call.answers.get(persona=persona).id)
    assert (LoggedRoll.objects.count(), call.open) == (2, False)


def test_a_player_is_offered_only_the_choices_that_bear_on_the_check(db):
    cast = Cast("d10")

    def offered(*call):
        called = call_for_check(cast.gm, cast.scene, Call(*call))
        return set(re.findall(rf'name="{called.answers.get(persona=cast.ana).id}-(\w+)"', cast.page("ana")))

    assert offered({cast.ana.id: "vigor"}) == {"hero"}
    save_sheet(cast.gm, cast.ana, {"hero_spent": 3})
    assert offered({cast.ana.id: "vigor", cast.luis.id: "vigor"}, "opposed") == {"resisting"}


@pytest.mark.parametrize("shown", [True, False])
def test_the_gm_is_reminded_when_a_difficulty_is_hidden(cast, shown):
    call_for_check(cast.gm, cast.scene, Call({cast.ana.id: "strength"}, difficulty=15, difficulty_shown=shown))
    assert ("only you see it" in cast.page("gm")) is not shown
    assert "only you see it" not in cast.page("ana")


def test_a_refused_call_names_everyone_who_lacks_the_skill(db):
    cast = Cast("d10")
    skill = next(s for s in cast.gm.campaign.rules.checks.rules.skills.values() if s.attribute and not s.untrained)
    adept = cast.game.character(None, "Adept", "", {"skills": ({"skill": skill.key},)})
    checks = dict.fromkeys((cast.ana.id, adept.id, cast.luis.id), f"skill_{skill.key}")
    with pytest.raises(Refusal, match=f"^Ana, Luís: {skill.name.en} cannot be tried"):
        call_for_check(cast.gm, cast.scene, Call(checks))
