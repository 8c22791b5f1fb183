import pytest
from django.test import Client
from django.urls import reverse

from campaigns.models import Campaign
from campaigns.posts.actions.writing import delete_post
from campaigns.scenes.actions.scenes import set_cast, update_scene

TEXT, SHOWN = "Mist </textarea> rises", "Mist &lt;/textarea&gt; rises"
POST = {"body": TEXT, "notes": "Back on Monday", "speaker": "self", "audience": "everyone"}


def test_a_form_sent_after_the_sign_in_has_ended_gives_back_its_prose_and_no_password(cast):
    url = reverse("notes", args=[cast.campaign.id])
    sent = {"body": TEXT, "looks": "Tall.\nGrey.", "password": "a long password, with spaces and all"}
    response = Client().post(url, sent, headers={"Referer": url})
    assert "You have been signed out" in response.text and "?next=%2Fcampaigns" in response.text
    assert response.context["texts"] == [TEXT, "Tall.\nGrey."] and SHOWN in response.text
    assert Client().post(url, {"title": "Short"}).status_code == 302


def test_a_form_with_a_stale_token_gives_back_its_text_and_links_to_no_other_site(cast):
    client = Client(enforce_csrf_checks=True)
    client.force_login(cast.users["gm"])
    url = reverse("edit-scene", args=[cast.scene.id])
    response = client.post(url, {"description": TEXT}, headers={"Referer": "https://elsewhere.example/"})
    assert response.status_code == 403
    assert SHOWN in response.text and "elsewhere" not in response.text


@pytest.mark.parametrize("loss", ["cast", "membership", "campaign"])
def test_a_writer_who_has_lost_the_scene_gets_their_text_and_learns_no_more_than_of_a_missing_one(cast, loss):
    client, url = cast.client("ana"), reverse("write", args=[cast.scene.id])
    if loss == "cast":
        set_cast(cast.gm, cast.scene, [cast.luis.id])
    elif loss == "membership":
        cast.campaign.memberships.filter(user=cast.users["ana"]).delete()
    else:
        Campaign.objects.all().delete()
    response = client.post(url, POST)
    assert response.status_code == 404
    assert SHOWN in response.text and "Back on Monday" in response.text
    assert response.text == client.post(reverse("write", args=["missing"]), POST).text


def test_an_edit_of_a_deleted_post_is_given_back(cast):
    post = cast.say(cast.ana, "First thoughts")
    delete_post(cast.gm, post)
    assert SHOWN in cast.client("ana").post(reverse("edit-post", args=[post.id]), POST).text


def test_a_post_to_a_campaign_that_has_ended_is_given_back_with_the_reason(cast):
    Campaign.objects.update(ended=True)
    response = cast.client("ana").post(reverse("write", args=[cast.scene.id]), POST)
    assert SHOWN in response.text and "This campaign has ended." in response.text


def test_a_draft_in_a_scene_that_was_taken_away_is_among_the_notes_without_the_scene_s_name(cast):
    cast.client("ana").post(reverse("save-draft", args=[cast.scene.id]), POST)
    set_cast(cast.gm, cast.scene, [cast.luis.id])
    update_scene(cast.gm, cast.scene, title="The betrayal")
    notes = cast.page("ana", reverse("notes", args=[cast.campaign.id]))
    assert SHOWN in notes and "betrayal" not in notes
