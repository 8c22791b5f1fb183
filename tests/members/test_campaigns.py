import pytest
from django.apps import apps
from django.http import Http404
from django.urls import reverse

from accounts.models import User
from campaigns.core.viewers import viewer_of
from campaigns.members.actions.campaigns import delete_campaign
from campaigns.members.actions.personas import update_persona
from campaigns.models import Campaign, Persona, Picture
from tests.cast import picture_file
from tirada.demo import build_demo


def test_only_the_gm_deletes_a_campaign_and_only_by_its_name(cast):
    url = reverse("delete-campaign", args=[cast.campaign.id])
    cast.campaign.memberships.filter(user=cast.users["luis"]).update(role="co_gm")
    assert [cast.client(role).post(url, {"name": "The Mill"}).status_code for role in ("ana", "luis")] == [404, 404]
    assert "nothing was deleted" in cast.client("gm").post(url, {"name": "The Hill"}).text
    assert cast.client("gm").post(url, {"name": " the mill"}).status_code == 302
    assert not Campaign.objects.exists()


def test_deleting_campaigns_in_mid_play_leaves_no_row_or_picture_of_them(db, django_capture_on_commit_callbacks):
    build_demo()
    gm = User.objects.get(username="gm")
    update_persona(viewer_of(gm, (one := Persona.objects.first()).campaign), one, portrait=picture_file())
    files = [picture.file for picture in Picture.objects.all()]
    with django_capture_on_commit_callbacks(execute=True):
        for campaign in Campaign.objects.all():
            delete_campaign(viewer_of(gm, campaign), campaign.name)
    of_play = ("campaigns", "characters", "combat", "warfare")
    assert [m.__name__ for m in apps.get_models() if m._meta.app_label in of_play and m.objects.exists()] == []
    assert files and not any(file.storage.exists(file.name) for file in files)


def test_the_list_of_scenes_names_the_last_speaker_that_each_reader_has_heard(cast):
    cast.say(cast.luis, "In the open.")
    cast.say(cast.ana, "[private]For the GM.[/private]")
    pages = {role: cast.page(role, cast.campaign.get_absolute_url()) for role in ("gm", "luis")}
    assert "Ana · <time" in pages["gm"] and "Luís · <time" in pages["luis"]


def test_a_player_removes_their_portrait(cast):
    update_persona(cast.viewer("ana"), cast.ana, portrait=picture_file())
    cast.client("ana").post(reverse("edit-persona", args=[cast.ana.id]), {"name": "Ana", "remove_portrait": "on"})
    assert Persona.objects.get(id=cast.ana.id).portrait is None


def test_a_players_edit_does_not_undo_what_the_gm_changed_a_moment_before(cast):
    ana, stale = cast.viewer("ana"), Persona.objects.get(id=cast.ana.id)
    update_persona(cast.gm, cast.ana, gm_notes="She lies.")
    assert update_persona(ana, stale, name="Anita").gm_notes == "She lies."
    update_persona(cast.gm, cast.ana, player=None)
    with pytest.raises(Http404):
        update_persona(ana, stale, name="Mine again")
