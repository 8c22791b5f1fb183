import pytest
from django.urls import reverse

from campaigns.core.access.rolls import visible_rolls
from campaigns.members.actions.personas import create_persona, update_persona
from campaigns.models import LoggedRoll, Post
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.rolling import RollOrder, roll_first
from campaigns.posts.actions.writing import delete_post, edit_post, move_post, reveal_roll, reveal_secret, write_post
from campaigns.posts.display.posts import present, quotation
from campaigns.scenes.actions.scenes import create_scene, update_scene
from tests.cast import picture_file
from web.refusals import Refusal


def seen(cast, role, post):
    return present(cast.viewer(role), [Post.objects.get(id=post.id)])[0]


def send(cast, role="ana", **fields):
    form = {"speaker": cast.ana.id, "audience": "everyone", "intent": "post"} | fields
    return cast.client(role).post(reverse("write", args=[cast.scene.id]), form)


def test_a_bare_name_rolls_the_speaker_s_whole_check(cast):
    roll = cast.say(cast.ana, "[[sigilo + 1 vs 15 creeping]]").rolls.get().roll
    assert [(m.label.en, m.value) for m in roll.modifiers] == [("Dexterity", 8), ("Stealth", 3), ("Modifier", 1)]
    assert (roll.target, roll.label.es) == (15, "Sigilo · creeping")


@pytest.mark.parametrize("body", ["[[1d6]] [[1d6+]]", "[[1d6]] [private=Nobody]x[/private]", "[[1d6]] [private]x"])
def test_a_refused_post_rolls_nothing_and_keeps_the_text(cast, body):
    response = send(cast, body=body)
    assert response.status_code == 400
    assert body in response.text
    assert not LoggedRoll.objects.exists()


def test_an_error_points_at_the_place_and_suggests_the_nearest_name(cast):
    with pytest.raises(Refusal, match=r"1d10 \+ ▸Sijilo.*Did you mean “Sigilo”"):
        cast.say(cast.ana, "[[1d10 + Sijilo]]")


def test_the_preview_says_how_a_roll_is_read_and_rolls_nothing(cast):
    assert (
        "Will roll 2d6+1, against 8, labelled “leap”" in send(cast, body="[[2d6+1 vs 8 leap]]", intent="preview").text
    )
    assert not LoggedRoll.objects.exists()


def test_an_edit_keeps_its_rolls_and_marks_a_new_one(cast):
    post = cast.say(cast.ana, "[[1d1000 first]] [[1d1000 second]]")
    first, second = post.rolls.order_by("position")
    edit_post(cast.viewer("ana"), post, Draft("Now [[1d1000 second]] and [[1d1000 vs 2 first]]"))
    view = seen(cast, "luis", post)
    assert [roll.id for roll in view.loose_rolls] == [first.id]
    assert [(roll.added_later, roll.roll) for roll in view.rolls[:2]] == [(False, first.roll), (False, second.roll)]
    assert view.rolls[2].added_later
    assert view.edited


def test_a_roll_moved_into_a_secret_stays_public_and_one_moved_out_becomes_so(cast):
    post = cast.say(cast.ana, "[[1d6 open]] [private][[1d8 shut]][/private]")
    assert [roll.label for roll in seen(cast, "luis", post).rolls] == ["open"]
    edit_post(cast.viewer("ana"), post, Draft("[private][[1d6 open]][/private] [[1d8 shut]]"))
    assert [roll.label for roll in seen(cast, "luis", post).rolls] == ["open", "shut"]


def test_a_new_open_tag_does_not_claim_a_secret_roll_that_reads_the_same(cast):
    post = cast.say(None, "[private][[1d20]][/private]")
    secret = post.rolls.get()
    edit_post(cast.gm, post, Draft("[[1d20]] [private][[1d20]][/private]"))
    [shown] = seen(cast, "luis", post).rolls
    assert (shown.id != secret.id, shown.added_later) == (True, True)


def test_deleting_a_post_leaves_its_rolls_in_the_log(cast):
    delete_post(cast.viewer("ana"), cast.say(cast.ana, "Gone [[1d6 regret]]"))
    assert "Gone" not in cast.page("luis")
    assert "regret" in cast.page("luis", reverse("roll-log", args=[cast.campaign.id]))


def test_a_roll_made_first_is_logged_at_once_and_rides_on_the_next_post(cast):
    send(cast, intent="roll", **{"roll-expression": "1d6", "roll-reason": "unlucky", "roll-seen": "everyone"})
    used = roll_first(cast.viewer("ana"), cast.scene, cast.ana.id, RollOrder(check="skill_stealth"))
    assert visible_rolls(cast.viewer("luis")).count() == 2
    view = seen(cast, "luis", cast.say(cast.ana, "I creep. [[@2]]"))
    assert used.id in view.story
    assert [roll.label for roll in view.loose_rolls] == ["unlucky"]


def test_a_blind_roll_is_the_gm_s_until_revealed(cast):
    logged = roll_first(cast.viewer("ana"), cast.scene, cast.ana.id, RollOrder("1d6"), "blind")
    post = cast.say(cast.ana, "Hm. [[@1]]")
    assert (seen(cast, "ana", post).rolls[0].roll, seen(cast, "luis", post).rolls) == (None, [])
    reveal_roll(cast.gm, LoggedRoll.objects.get())
    assert seen(cast, "luis", post).rolls[0].roll == logged.roll


def test_the_gm_reveals_one_secret_and_its_roll_without_rolling_again(cast):
    post = cast.say(cast.ana, "[private]one [[1d6]][/private] [private]two[/private]")
    reveal_secret(cast.gm, post, 0)
    view = seen(cast, "luis", post)
    assert ("one" in view.story, "two" in view.story, len(view.rolls), LoggedRoll.objects.count()) == (
        True,
        False,
        1,
        1,
    )


def test_a_secret_follows_its_persona_through_a_rename_and_a_new_player(cast):
    post = cast.say(None, "[private=LUIS]key[/private]")
    update_persona(cast.gm, cast.luis, name="Lucho", player=cast.users["ana"])
    edit_post(cast.gm, post, Draft("[private=LUIS]the key[/private]"))
    assert "the key" in cast.page("ana")
    assert "the key" not in cast.page("luis")


def test_a_name_that_fits_two_personas_or_only_a_hidden_one_stops_the_post(cast):
    create_persona(cast.gm, name="ana", player=None)
    create_persona(cast.gm, name="Spy", player=None, hidden=True)
    with pytest.raises(Refusal, match="could be any of these"):
        cast.say(cast.luis, "[private=Ana]x[/private]")
    with pytest.raises(Refusal, match="Nobody here is called “Spy”"):
        cast.say(cast.luis, "[private=Spy]x[/private]")


def test_a_quote_holds_no_secret_and_no_real_roll(cast):
    post = cast.say(cast.ana, "Look [[1d1 luck]] [private=Luis]psst[/private]")
    quote = quotation(cast.viewer("luis"), post)
    assert quote == "[quote=Ana]\nLook (luck: 1)\n[/quote]\n\n"
    assert not cast.say(cast.luis, quote).rolls.exists()


def test_typed_html_cannot_pass_for_a_roll(cast):
    story = seen(cast, "luis", cast.say(cast.ana, '<button class="roll">20</button><span data-roll="0"></span>')).story
    assert "<button" not in story
    assert "<span" not in story


def test_moving_a_post_does_not_take_its_roll_from_those_who_saw_it(cast):
    post = cast.say(cast.ana, "Elsewhere [[1d6]]")
    move_post(cast.gm, post, create_scene(cast.gm, [cast.ana.id], title="Cellar"))
    assert "Elsewhere" not in cast.page("luis")
    assert visible_rolls(cast.viewer("luis")).count() == 1


@pytest.mark.parametrize("speaker", ["narrator", "luis"])
def test_a_player_speaks_only_as_their_own(cast, speaker):
    with pytest.raises(Refusal, match="cannot speak"):
        write_post(cast.viewer("ana"), cast.scene, Draft("x", speaker=cast.luis.id if speaker == "luis" else speaker))


def test_nobody_posts_in_a_closed_scene_and_a_spectator_never_does(cast):
    assert send(cast, "spectator", body="x", speaker="self").status_code == 404
    update_scene(cast.gm, cast.scene, closed=True)
    with pytest.raises(Refusal, match="closed"):
        cast.say(cast.ana, "x")


def test_a_picture_is_as_secret_as_the_text_around_it(cast):
    send(cast, body="For the GM", audience="gm", picture=picture_file())
    url = Post.objects.get().pictures.get().get_absolute_url()
    assert [cast.client(role).get(url).status_code for role in ("gm", "ana", "luis")] == [200, 200, 404]
    cast.say(cast.luis, f"![]({url})")
    assert cast.client("luis").get(url).status_code == 404
    cast.say(cast.ana, f"![]({url})")
    assert cast.client("luis").get(url).status_code == 200
