"""Changes that make a post new to someone who had read past it."""

import pytest
from django.urls import reverse

from accounts.notifications.actions import unread_count
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.rolling import RollOrder, roll_first
from campaigns.posts.actions.writing import delete_post, edit_post, move_post, reveal_roll, reveal_secret, write_post
from campaigns.scenes.actions.scenes import create_scene
from tests.scenes.test_reading import lines, unread

ROLES = ("gm", "ana", "luis")


def catch_up(cast):
    last = cast.say(None, "Later.")
    for role in ROLES:
        cast.page(role)
    return last


def counts(cast):
    return [unread(cast, role) for role in ROLES]


def test_a_moved_post_is_new_in_its_scene_to_those_who_can_read_it(cast):
    stray = cast.game.say(create_scene(cast.gm, title="Mill"), None, "[private=Ana]Stray[/private]")
    last = catch_up(cast)
    move_post(cast.gm, stray, cast.scene)
    assert counts(cast) == [0, 1, 0]
    assert lines(cast.page("ana")) == [("New", stray.id), ("Already read", last.id)]
    assert counts(cast) == [0, 0, 0]


@pytest.mark.parametrize("whole", [False, True])
def test_a_revelation_is_new_only_to_those_who_had_not_read_it(cast, whole):
    draft = (
        Draft("Psst", "", "narrator", [cast.ana.id]) if whole else Draft("A [private=Ana]key[/private]", "", "narrator")
    )
    post = write_post(cast.gm, cast.scene, draft)
    catch_up(cast)
    reveal_secret(cast.gm, post, None if whole else min(post.document.secret_numbers()))
    assert counts(cast) == [0, 0, 1]


def test_a_revealed_roll_makes_its_post_new(cast):
    roll = roll_first(cast.viewer("ana"), cast.scene, "", RollOrder("1d6"), "private")
    cast.say(cast.ana, "I listen.")
    catch_up(cast)
    roll.refresh_from_db()
    reveal_roll(cast.gm, roll)
    assert counts(cast) == [0, 0, 1]


def test_an_edit_is_new_only_to_whoever_it_gives_a_secret(cast):
    post = cast.say(None, "A dor.")
    catch_up(cast)
    edit_post(cast.gm, post, Draft("A door."))
    assert counts(cast) == [0, 0, 0]
    edit_post(cast.gm, post, Draft("A door. [private=Ana]Trapped.[/private]"))
    assert counts(cast) == [0, 1, 0]


def test_a_deleted_mention_leaves_the_bell(cast):
    cast.page("ana", reverse("notifications"))
    post = cast.say(None, "@Ana, look.")
    assert unread_count(cast.users["ana"]) == 1
    delete_post(cast.gm, post)
    assert unread_count(cast.users["ana"]) == 0
