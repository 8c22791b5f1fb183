import pytest
from django.urls import reverse

from campaigns.members.actions.campaigns import update_campaign
from campaigns.members.actions.members import remove_member
from campaigns.models import ReadMark
from campaigns.public.actions.recruiting import set_public
from campaigns.scenes.actions.scenes import create_scene
from web.extensions import fillers


@pytest.fixture
def public(cast):
    set_public(cast.gm, True)
    return cast


@pytest.mark.parametrize("role", ["anonymous", "outsider"])
def test_a_visitor_reads_the_open_story_and_leaves_no_trace(public, role):
    public.say(public.ana, "In the open. [private=Luis]A whisper.[/private]")
    create_scene(public.gm, [public.ana.id], title="The cellar")
    scene, campaign = public.page(role), public.page(role, public.campaign.get_absolute_url())
    assert "In the open." in scene and "whisper" not in scene
    assert "data-socket" not in scene and 'id="composer"' not in scene
    assert "The yard" in campaign and "The cellar" not in campaign
    assert not ReadMark.objects.exists()


def test_a_visitor_follows_a_fight_and_its_arithmetic(public):
    fight = public.fight()
    result = public.game.resolve(fight)
    for url in (None, fight.get_absolute_url(), reverse("round-result", args=[fight.id, result.id])):
        assert "Thug" in public.page("anonymous", url)


def test_a_private_campaign_answers_as_a_missing_one_does(cast):
    for url in (cast.scene.get_absolute_url(), reverse("scene", args=["missing"])):
        assert cast.client("anonymous").get(url).url == f"{reverse('account_login')}?next={url}"
        assert cast.client("outsider").get(url).status_code == 404


def test_a_removed_player_reads_no_more_than_any_visitor(public):
    public.say(public.ana, "Hello. [private]My own secret.[/private]")
    remove_member(public.gm, public.campaign.memberships.get(user=public.users["ana"]).id)
    assert "Hello." in public.page("ana") and "My own secret" not in public.page("ana")


def test_open_sheets_are_not_opened_to_visitors(public):
    update_campaign(public.gm, open_sheets=True)
    assert "Stealth" in public.page("spectator", public.ana.get_absolute_url())
    assert "Stealth" not in public.page("outsider", public.ana.get_absolute_url())


def test_a_new_part_of_a_page_is_for_members_unless_it_says_otherwise(public, monkeypatch):
    monkeypatch.setitem(fillers, "scene-panels", [(1, lambda *subjects: "A new panel")])
    assert "A new panel" in public.page("spectator") and "A new panel" not in public.page("anonymous")
