import re

import pytest
from django.urls import reverse

from campaigns.core.access.scenes import scenes_with_unread, visible_scenes
from campaigns.posts.paging import post_page
from campaigns.scenes.actions.scenes import create_scene, set_cast, shift_scene, update_scene


@pytest.fixture
def posts(cast):
    return [cast.say(None, f"Post {number}.") for number in range(30)]


def test_a_long_scene_opens_on_its_latest_posts_and_pages_back(cast, posts):
    viewer = cast.viewer("ana")
    latest = post_page(viewer, cast.scene)
    earlier = post_page(viewer, cast.scene, before=latest.posts[0].id)
    assert (latest.posts, latest.has_earlier, latest.following) == (posts[5:], True, None)
    assert (earlier.posts, earlier.has_earlier, earlier.following) == (posts[:5], False, posts[5])


def test_one_tap_goes_to_the_first_unread_post(cast, posts):
    cast.page("ana", posts[0].get_absolute_url())
    assert scenes_with_unread([cast.viewer("ana")]) == [(cast.scene, 5)]
    assert cast.client("ana").get(reverse("scene-unread", args=[cast.scene.id])).url == posts[25].get_absolute_url()


def test_the_queries_of_a_scene_page_do_not_grow_with_its_posts(cast, django_assert_max_num_queries):
    for _ in range(25):
        cast.say(cast.ana, "Step [[1d6]] [private=Luis]psst [[1d8]][/private]")
    client = cast.client("luis")
    client.get(cast.scene.get_absolute_url())
    with django_assert_max_num_queries(12):
        assert len(re.findall("psst", client.get(cast.scene.get_absolute_url()).text)) == 25


def test_who_joins_a_cast_reads_its_open_past(cast):
    cellar = create_scene(cast.gm, [cast.ana.id], title="Cellar")
    cast.game.say(cellar, None, "Long ago.")
    assert cast.client("luis").get(cellar.get_absolute_url()).status_code == 404
    set_cast(cast.gm, cellar, [cast.ana.id, cast.luis.id])
    assert "Long ago." in cast.page("luis", cellar.get_absolute_url())


def test_scenes_are_listed_pinned_first_then_in_the_gm_s_order_and_closed_last(cast):
    b, c, d = (create_scene(cast.gm, title=title) for title in "bcd")
    shift_scene(cast.gm, c, -1)
    update_scene(cast.gm, d, pinned=True)
    update_scene(cast.gm, cast.scene, closed=True)
    assert list(visible_scenes(cast.viewer("ana"))) == [d, c, b, cast.scene]
