from itertools import permutations

import pytest
from django.urls import reverse

from campaigns.models import Post
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.merging import EditConflict, version_of
from campaigns.posts.actions.writing import edit_post, reveal_secret, write_post
from tests.posts.test_posting import seen

TWO = "I listen [[1d100]]. I attack [[1d100]]."


def after_edits(cast, first, *edits):
    """The roll at each tag: its number in the order rolled, with * if it is marked as reworded, or "new"."""
    post = cast.say(cast.ana, first)
    rolled = list(post.document.roll_ids)
    for body in edits:
        edit_post(cast.viewer("ana"), post, Draft(body))
    views = {roll.id: roll for roll in seen(cast, "ana", post).rolls}
    assert views.keys() >= set(rolled)
    placed = [views[roll_id] for roll_id in post.document.roll_ids]
    return " ".join("new" if r.added_later else f"{rolled.index(r.id)}{'*' * r.reworded}" for r in placed)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ((TWO, "I attack [[1d100]]."), "1"),
        ((TWO, "I attack [[1d100]]. I listen [[1d100]]."), "1 0"),
        ((TWO, "I dodge [[1d100]]. " + TWO), "new 0 1"),
        ((TWO, "I attack [[1d100]]. I flee [[1d100]]."), "1 new"),
        ((TWO, "I lisen [[1D100]]. Then I attack the orc [[1d100]]!"), "0 1"),
        ((TWO, "I attack [[1d100]].", TWO), "0 1"),
        ((TWO, "I listen [[1d100]].", "I attack [[1d100]]."), "1"),
        ((TWO, "I listen [[1d100]].", "I strike [[1d100]]."), "0*"),
        (("I listen [[1d100]].", "I listen. I attack [[1d100]]."), "0*"),
        (("I listen [[1d100]] and I attack [[1d100]]", "I attack [[1d100]]"), "1"),
        (("[[1d20]] to listen. [[1d20]] to attack.", "[[1d20]] to attack."), "1"),
        (("I listen.\n/r 1d20\nI attack.\n/r 1d20", "I attack.\n/r 1d20"), "1"),
        (("The orc. I hit [[1d20]]. The rat. I hit [[1d20]].", "The rat. I hit [[1d20]]."), "1"),
        (("I listen [[1d20 a]]. I attack [[1d20 b]].", "I listen [[1d20 b]]. I attack [[1d20 a]]."), "0 1"),
        (("[[1d20 listen]] [[1d20 attack]]", "[[1d20 attack]] [[1d20 listen]]"), "1 0"),
        (("[[1d20]] [[1d20]]", "[[1d20]] [[1d20]] [[1d20]]"), "0 1 new"),
        (("I attack [[1d20 vs 15]]", "I attack [[1d20 vs 5]]"), "new"),
        (("I attack [[1d20+1]]", "I attack [[1d20+9]]"), "new"),
        (("[[Stealth]]", "[[Notice]]"), "new"),
        (("I [private]slyly[/private] hit [[1d20]]", "I [private]madly[/private] hit [[1d20]]"), "0"),
    ],
)
def test_an_edit_keeps_each_roll_with_its_own_action(cast, texts, expected):
    assert after_edits(cast, *texts) == expected


def test_no_order_or_choice_of_sentences_moves_a_roll_to_another_action(cast):
    sentences = ["I try to listen [[1d100]].", "I try to attack [[1d100]].", "I try to hide [[1d100]]."]
    post = cast.say(cast.ana, " ".join(sentences))
    rolled = post.document.roll_ids
    for order in (order for count in (1, 2, 3) for order in permutations(range(3), count)):
        edit_post(cast.viewer("ana"), post, Draft(" ".join(sentences[each] for each in order)))
        assert post.document.roll_ids == tuple(rolled[each] for each in order)


def test_a_mended_label_rolls_nothing_and_is_shown_with_the_first(cast):
    post = cast.say(cast.ana, "[[1d20 atack]]")
    edit_post(cast.viewer("ana"), post, Draft("[roll=attack]1d20[/roll]"))
    view = seen(cast, "luis", post)
    assert (post.rolls.count(), view.edited) == (1, True)
    assert "atack <small>relabelled “attack”" in view.story


def test_a_label_written_in_a_secret_stays_there(cast):
    post = cast.say(cast.ana, "I pour [[1d20 wine]]")
    edit_post(cast.viewer("ana"), post, Draft("I pour [private][[1d20 poison]][/private]"))
    assert [(roll.label, roll.later_label) for roll in seen(cast, "luis", post).rolls] == [("wine", "")]


def edit_page(cast, post, body, version):
    fields = {"body": body, "audience": "everyone", "version": version}
    return cast.client("ana").post(reverse("edit-post", args=[post.id]), fields)


def test_edits_that_do_not_touch_are_merged(cast):
    post = cast.say(cast.ana, "I opn the door and find gold.")
    version = cast.client("ana").get(reverse("edit-post", args=[post.id])).context["version"]
    edit_post(cast.gm, post, Draft("I opn the door and find dust. [private]A trap.[/private]"))
    edit_page(cast, post, "I open the door and find gold.", version)
    assert Post.objects.get(id=post.id).body == "I open the door and find dust. [private]A trap.[/private]"


def test_edits_that_clash_are_both_shown_and_saving_again_decides(cast):
    post = cast.say(cast.ana, "I find gold.")
    version = version_of(post)
    edit_post(cast.gm, post, Draft("I find dust."))
    response = edit_page(cast, post, "I find rubies. [[1d6]]", version)
    assert (response.status_code, post.rolls.count()) == (409, 0)
    assert "I find dust." in response.text
    assert "I find rubies." in response.text
    edit_page(cast, post, "I find dusty rubies.", response.context["version"])
    assert Post.objects.get(id=post.id).body == "I find dusty rubies."


def test_words_written_for_a_secret_or_a_whisper_are_not_merged_into_a_revealed_one(cast):
    post = cast.say(cast.ana, "[private]I take one two three coins away[/private]")
    version = version_of(post)
    reveal_secret(cast.gm, post, 0)
    with pytest.raises(EditConflict):
        edit_post(cast.viewer("ana"), post, Draft("[private]I take one two royal coins away[/private]"), version)
    post = write_post(cast.viewer("ana"), cast.scene, Draft("Psst", recipients=[]))
    version = version_of(post)
    reveal_secret(cast.gm, post, None)
    with pytest.raises(EditConflict):
        edit_post(cast.viewer("ana"), post, Draft("Psst, I lied", recipients=[]), version)


def test_a_stale_edit_does_not_reopen_a_post_that_the_gm_has_hidden(cast):
    post = cast.say(cast.ana, "I opn it.")
    version = version_of(post)
    edit_post(cast.gm, post, Draft(post.body, recipients=[]))
    edit_post(cast.viewer("ana"), post, Draft("I open it."), version)
    assert (post.body, post.recipients) == ("I open it.", [])
