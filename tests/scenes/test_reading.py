import random
import re

import pytest
from django.urls import reverse

from accounts.notifications.actions import LIST_SIZE, notify, unread_count
from campaigns.core.access.reading import Progress, Span
from campaigns.core.access.scenes import scenes_with_unread
from campaigns.library.actions import HandoutContents, delete_handout, save_handout
from campaigns.models import ReadMark
from campaigns.models.scenes import UnreadGap
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.writing import write_post
from campaigns.scenes.actions.scenes import create_scene, set_cast
from tests.scenes.test_drafts import Tab


@pytest.fixture
def posts(cast):
    return [cast.say(None, f"Post {number}.") for number in range(60)]


def unread(cast, role="ana", scene=None):
    return dict(scenes_with_unread([cast.viewer(role)]))[scene or cast.scene]


def first_unread(cast):
    return cast.client("ana").get(reverse("scene-unread", args=[cast.scene.id])).url


def lines(html):
    """Each line across the scene, with the post under it."""
    return re.findall(r'class="unread-line[^>]*>\s*([\w ]+?)\s*</p>\s*<article[^>]* id="post-(\w+)"', html)


def test_progress_agrees_with_a_plain_set_of_positions():
    chance = random.Random(4)
    progress, read = Progress(), set()
    for _ in range(500):
        span = Span(*sorted(chance.sample(range(40), 2)))
        positions = set(range(span.after + 1, span.through + 1))
        if chance.random() < 0.5:
            progress, read = progress.reading(span), read | positions
        else:
            progress, read = progress.forgetting(span), read - positions
        assert {each for each in range(1, 41) if progress.has_read(each)} == read
        assert sum(gap.through - gap.after for gap in progress.gaps) == progress.position - len(read)


def test_following_a_link_into_a_scene_reads_only_what_it_shows(cast, posts):
    assert "earlier posts that you have not read" in cast.page("ana", posts[50].get_absolute_url())
    cast.page("luis", posts[10].get_absolute_url())
    assert (unread(cast), unread(cast, "luis"), first_unread(cast)) == (50, 35, posts[0].get_absolute_url())
    cast.page("ana", first_unread(cast))
    cast.page("ana", first_unread(cast))
    assert (unread(cast), UnreadGap.objects.filter(mark__user=cast.users["ana"]).count()) == (0, 0)
    assert "earlier posts that you have not read" not in cast.page("ana")


def test_quoting_and_posting_from_an_earlier_page_leave_the_later_ones_unread(cast, posts):
    link = re.search(r'href="[^"?]*(\?quote=[^"#]*)', cast.page("ana", posts[0].get_absolute_url()))[1]
    tab = Tab(cast, query=link.replace("&amp;", "&"))
    cast.page("ana", tab.send("I answer.").url)
    assert (unread(cast), first_unread(cast)) == (35, posts[25].get_absolute_url())


def test_a_scene_can_be_marked_read_and_then_unread_from_a_post(cast, posts):
    client = cast.client("ana")
    client.post(reverse("mark-scene-read", args=[cast.scene.id]))
    assert unread(cast) == 0
    client.post(reverse("mark-unread", args=[posts[57].id]), follow=True)
    assert unread(cast) == 3
    assert lines(cast.page("ana")) == [("New", posts[57].id)]
    assert unread(cast) == 0


def test_the_api_marks_everything_up_to_a_post_as_read_and_from_a_post_as_unread(cast, posts):
    cast.page("ana")
    client = cast.client("ana")
    client.post(reverse("api:mark-read", args=[posts[29].id]))
    assert unread(cast) == 5
    client.post(reverse("api:mark-unread", args=[posts[20].id]))
    assert unread(cast) == 40


def test_a_mark_with_no_gaps_means_that_all_before_it_is_read(cast, posts):
    ReadMark.objects.create(scene=cast.scene, user=cast.users["ana"], position=posts[49].position)
    assert (unread(cast), first_unread(cast)) == (10, posts[50].get_absolute_url())


def test_a_whisper_is_new_to_whoever_comes_to_read_it_and_no_trace_until_then(cast):
    cast.say(None, "Before.")
    whisper = write_post(cast.gm, cast.scene, Draft("Psst", "", "narrator", [cast.luis.id]))
    after = cast.say(None, "After.")
    cast.page("ana")
    assert (unread(cast), first_unread(cast), lines(cast.page("ana"))) == (0, cast.scene.get_absolute_url(), [])
    cast.campaign.personas.filter(id=cast.luis.id).update(player=cast.users["ana"])
    assert unread(cast) == 1
    assert lines(cast.page("ana")) == [("New", whisper.id), ("Already read", after.id)]


def test_the_past_of_a_scene_is_new_to_a_latecomer_once_it_is_opened(cast):
    cellar = create_scene(cast.gm, [cast.luis.id], title="Cellar")
    cast.game.say(cellar, None, "Long ago.")
    set_cast(cast.gm, cellar, [cast.ana.id, cast.luis.id], from_now_on=True)
    cast.game.say(cellar, None, "Now.")
    assert "earlier posts" not in cast.page("ana", cellar.get_absolute_url())
    assert unread(cast, scene=cellar) == 0
    set_cast(cast.gm, cellar, None)
    assert unread(cast, scene=cellar) == 1


def test_gaps_add_no_queries_but_the_one_that_looks_for_skipped_posts(cast, django_assert_max_num_queries):
    for _ in range(30):
        cast.say(None, "Step.")
        cast.say(None, "[private=Luis]psst[/private]")
    client = cast.client("ana")
    client.get(cast.scene.get_absolute_url())
    with django_assert_max_num_queries(12):
        client.get(cast.scene.get_absolute_url())


def test_the_bell_drops_a_withdrawn_handout_and_a_mention_in_a_scene_that_is_closed_to_you(cast):
    cast.page("ana", reverse("notifications"))
    handout = save_handout(cast.gm, HandoutContents("Map", "North", None))
    cast.say(None, "@Ana, look.")
    assert unread_count(cast.users["ana"]) == 2
    delete_handout(cast.gm, handout)
    set_cast(cast.gm, cast.scene, [cast.luis.id])
    assert unread_count(cast.users["ana"]) == 0


@pytest.mark.parametrize("count", [2, LIST_SIZE + 1])
def test_the_list_has_a_line_for_all_that_the_bell_counted(cast, count):
    cast.page("ana", reverse("notifications"))
    for number in range(count):
        notify([cast.users["ana"].id], "mention", f"gone{number}")
    counted = unread_count(cast.users["ana"])
    assert cast.page("ana", reverse("notifications")).count(">Unread<") == counted == min(count, LIST_SIZE)
