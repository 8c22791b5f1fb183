import re
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.urls import reverse

from campaigns.models import LoggedRoll, Post
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.writing import delete_post, write_post
from campaigns.scenes.access import saved_drafts_of
from tests.cast import Cast

ROLL = {"intent": "roll", "roll-expression": "1d6", "roll-seen": "everyone"}


class Tab:
    """One loading of the scene page."""

    def __init__(self, cast, role="ana", query=""):
        self.client, self.scene = cast.client(role), cast.scene
        self.fields = {"speaker": "self", "audience": "everyone"}
        self.read(self.client.get(cast.scene.get_absolute_url() + query))

    def read(self, response):
        self.response = response
        self.fields |= dict(re.findall(r'name="(draft-\w+)" value="([^"]*)"', response.text))
        return response

    @property
    def initial(self):
        return self.response.context["form"].initial

    def save(self, body, **more):
        return self.client.post(reverse("save-draft", args=[self.scene.id]), self.fields | {"body": body} | more)

    def send(self, body="", **more):
        return self.client.post(reverse("write", args=[self.scene.id]), self.fields | {"body": body} | more)


def texts(cast):
    desk = saved_drafts_of(cast.viewer("ana"), cast.scene)
    return desk.current and desk.current.body, [version.body for version in desk.set_aside]


def test_a_draft_comes_back_on_another_device_with_speaker_recipients_and_roll(cast):
    chosen = {"notes": "brb", "speaker": cast.ana.id, "audience": "some", "recipients": [cast.luis.id]}
    Tab(cast).save("Half\r\na\x00 [private=", **chosen, **{"roll-check": "stealth", "roll-difficulty": "15"})
    other = Tab(cast)
    assert other.initial == {"body": "Half\na [private=", **chosen}
    roll_form = other.response.context["roll_form"]
    assert (roll_form["check"].value(), roll_form["difficulty"].value()) == ("stealth", "15")
    assert Tab(cast, "luis").initial["body"] == ""


def test_the_newest_version_wins_and_the_other_can_be_restored_or_discarded(cast):
    phone, laptop, offline = Tab(cast), Tab(cast), Tab(cast)
    phone.save("By phone")
    laptop.save("By laptop")
    late = offline.save("Yesterday", **{"draft-age": "86400"}).json()
    assert (late["outcome"], late["newer"]["entries"]["body"]) == ("older", ["By laptop"])
    assert texts(cast) == ("By laptop", ["Yesterday", "By phone"])
    laptop.send("By laptop", intent=f"discard:{offline.fields['draft-stamp']}")
    laptop.send("By laptop", intent=f"restore:{phone.fields['draft-stamp']}")
    assert texts(cast) == ("By phone", ["By laptop"])


def test_carrying_on_from_a_saved_draft_sets_nothing_aside_and_a_late_save_undoes_nothing(cast):
    Tab(cast).save("First try")
    tab = Tab(cast)
    writer = tab.fields["draft-stamp"].split("-")[0]
    tab.save("Third try", **{"draft-stamp": f"{writer}-3"})
    tab.save("Second try", **{"draft-stamp": f"{writer}-2"})
    assert texts(cast) == ("Third try", [])


def test_posting_clears_the_draft_for_good_but_keeps_what_another_device_wrote(cast):
    tab, other = Tab(cast), Tab(cast)
    other.save("Something else")
    tab.send("Done.")
    assert [tab.save(body).json()["outcome"] for body in ("Done.", "Don")] == ["posted", "spent"]
    assert texts(cast) == (None, ["Something else"])


def test_a_refused_post_is_kept_as_the_draft(cast):
    assert Tab(cast).send("[private]Unclosed").status_code == 400
    assert texts(cast) == ("[private]Unclosed", [])


def test_an_oversized_draft_is_refused_by_name_and_leaves_the_saved_one(cast):
    tab = Tab(cast)
    tab.save("Short")
    assert "400,000 characters" in tab.save("x" * 400_001).json()["error"]
    assert texts(cast) == ("Short", [])


def test_a_quote_adds_to_the_draft_once_and_a_quoted_whisper_narrows_its_audience(cast):
    whisper = write_post(cast.gm, cast.scene, Draft("Psst", "", "narrator", [cast.ana.id, cast.luis.id]))
    Tab(cast).save("Mine.")
    tab = Tab(cast, query=f"?quote={whisper.id}")
    assert tab.initial["body"] == "Mine.\n\n[quote=Narrator]\nPsst\n[/quote]\n\n"
    assert (tab.initial["audience"], tab.initial["recipients"]) == ("some", [cast.luis.id])
    tab.save(tab.initial["body"], audience="gm")
    again = Tab(cast, query=f"?quote={whisper.id}").initial
    assert (again["body"], again["audience"]) == (tab.initial["body"], "gm")


def test_a_resent_form_posts_and_rolls_once_but_new_text_in_an_old_form_is_a_new_post(cast):
    tab = Tab(cast)
    first = tab.send("Go [[1d6]]")
    cast.say(None, "Meanwhile")
    assert tab.send("Go [[1d6]]").url == first.url
    assert (Post.objects.count(), LoggedRoll.objects.count()) == (2, 1)
    tab.send("Go on", **{"draft-seen": ""})
    assert Post.objects.count() == 3


def test_a_resent_roll_is_made_once_and_the_next_form_rolls_again(cast):
    tab = Tab(cast)
    tab.send(**ROLL)
    tab.read(tab.send(**ROLL))
    assert LoggedRoll.objects.count() == 1
    tab.send(**ROLL)
    assert LoggedRoll.objects.count() == 2


def test_two_clicks_at_the_same_moment_post_once(transactional_db):
    cast = Cast()
    tabs = [Tab(cast), Tab(cast)]
    tabs[1].fields = tabs[0].fields

    def click(tab):
        try:
            return tab.send("Once [[1d6]]").url
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(click, tabs))) == 1
    assert (Post.objects.count(), LoggedRoll.objects.count()) == (1, 1)


def test_posts_that_arrived_are_shown_before_anything_is_posted_or_rolled(cast):
    seen = cast.say(None, "Old news")
    tab = Tab(cast)
    delete_post(cast.gm, seen)
    cast.say(None, "The bridge falls.")
    for stopped in (tab.send("I cross", **ROLL), tab.send("I cross [[1d6]]")):
        assert stopped.status_code == 409
        assert "The bridge falls." in stopped.text and "I cross" in stopped.text
    assert (Post.objects.filter(author=cast.users["ana"]).count(), LoggedRoll.objects.count()) == (0, 0)
    tab.read(stopped)
    assert tab.send("I stop [[1d6]]").status_code == 302
    assert texts(cast) == (None, [])


def test_posts_that_the_writer_cannot_see_never_hold_theirs_up(cast):
    tab = Tab(cast)
    cast.say(None, "[private=Luis]Psst[/private]")
    write_post(cast.gm, cast.scene, Draft("Psst", "", "narrator", [cast.luis.id]))
    assert tab.send(**ROLL).status_code == 200
    assert tab.send("Hello").status_code == 302


def test_a_page_left_open_by_someone_else_saves_and_posts_nothing(cast):
    tab = Tab(cast)
    tab.client = cast.client("luis")
    assert tab.save("Ana's words").status_code == 401
    tab.send("Ana's words")
    assert (Post.objects.count(), saved_drafts_of(cast.viewer("luis"), cast.scene).current) == (0, None)


def test_a_draft_finished_on_another_device_is_not_posted_or_rolled_again_unawares(cast):
    laptop, idle_laptop = Tab(cast), Tab(cast)
    laptop.save("I attack [[1d6]]")
    Tab(cast).send("I attack [[1d6]] and shout.")
    assert laptop.save("", **{"draft-check": ""}).json()["outcome"] == "posted"
    assert idle_laptop.save("", **{"draft-check": ""}).json()["outcome"] == "saved"
    laptop.send("I attack [[1d6]]", **ROLL)
    assert (
        "posted from another tab or device"
        in laptop.read(laptop.send("I attack [[1d6]]")).context["form"].errors["__all__"][0]
    )
    assert (Post.objects.count(), LoggedRoll.objects.count()) == (1, 1)
    assert texts(cast) == (None, [])
    laptop.send("I attack [[1d6]]")
    assert Post.objects.count() == 2


def test_the_same_words_from_a_page_with_another_token_are_stopped_too(cast):
    laptop, phone = Tab(cast), Tab(cast)
    phone.send("I attack [[1d6]]")
    assert laptop.send("I attack [[1d6]]").status_code == 409
    assert (Post.objects.count(), LoggedRoll.objects.count()) == (1, 1)


def test_a_copy_from_before_the_post_does_not_come_back_though_its_own_words_are_set_aside(cast):
    laptop = Tab(cast)
    laptop.save("I attack")
    Tab(cast).send("I attack and shout.")
    for body in ("I attack and", "I attack, weeping"):
        assert laptop.save(body, **{"draft-age": "600"}).json()["outcome"] == "posted"
    assert texts(cast) == (None, ["I attack, weeping"])
