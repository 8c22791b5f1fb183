import re

import pytest
from django.http import Http404
from django.urls import reverse

from campaigns.members.actions.members import accept_invite, change_role, create_invite, remove_member, revoke_invite
from campaigns.models import Post, ReadMark
from campaigns.pace.actions.pacing import await_posts
from campaigns.scenes.actions.scenes import create_scene
from web.refusals import Refusal


def membership(cast, name):
    return cast.campaign.memberships.get(user__username=name).id


def test_a_revoked_invite_lets_nobody_in(cast):
    invite = create_invite(cast.gm)
    revoke_invite(cast.gm, invite.id)
    with pytest.raises(Http404):
        accept_invite(cast.users["outsider"], invite.token)


def test_removing_a_member_ends_their_access_and_keeps_their_posts(cast):
    token = create_invite(cast.gm).token
    cast.say(cast.ana, "I was here.")
    remove_member(cast.gm, membership(cast, "ana"))
    assert cast.client("ana").get(cast.scene.get_absolute_url()).status_code == 404
    assert "I was here." in cast.page("luis")
    with pytest.raises(Http404):
        accept_invite(cast.users["ana"], token)


def test_a_co_gm_reads_everything_but_cannot_remove_the_gm(cast):
    cast.say(cast.ana, "[private]psst[/private]")
    change_role(cast.gm, membership(cast, "luis"), "co_gm")
    assert "psst" in cast.page("luis")
    with pytest.raises(Refusal, match="needs its GM"):
        remove_member(cast.viewer("luis"), membership(cast, "gm"))


def test_a_player_cannot_promote_themselves(cast):
    with pytest.raises(Http404):
        change_role(cast.viewer("ana"), membership(cast, "ana"), "co_gm")


def test_viewing_as_a_player_writes_nothing_in_their_name(cast):
    cast.say(None, "Dusk.")
    client = cast.client("gm")
    client.post(reverse("view-as", args=[cast.campaign.id]), {"member": membership(cast, "ana")})
    assert "as ana does" in client.get(cast.scene.get_absolute_url()).text
    client.post(reverse("write", args=[cast.scene.id]), {"body": "x", "speaker": cast.ana.id, "audience": "everyone"})
    assert (Post.objects.count(), ReadMark.objects.count()) == (1, 0)


def test_a_co_gm_is_offered_only_the_roles_that_they_can_give(cast):
    members = {member.user.username: member.id for member in cast.campaign.memberships.all()}

    def page(role, of):
        return cast.client(role).get(reverse("change-role", args=[cast.campaign.id, members[of]]))

    assert "Takes the campaign over" in page("gm", "ana").text
    cast.client("gm").post(reverse("change-role", args=[cast.campaign.id, members["ana"]]), {"role": "co_gm"})
    assert re.findall(r'name="role" value="(\w+)"', page("ana", "luis").text) == ["player", "spectator"]
    assert [page(*pair).status_code for pair in (("ana", "gm"), ("ana", "ana"), ("luis", "spectator"))] == [404] * 3


def test_the_home_page_follows_see_what_they_see(cast):
    den = create_scene(cast.gm, [cast.luis.id], title="The den")
    cast.game.say(den, cast.luis, "Only us.")
    await_posts(cast.gm, cast.scene, [cast.ana.id])
    client, view_as = cast.client("gm"), reverse("view-as", args=[cast.campaign.id])
    client.post(view_as, {"member": cast.campaign.memberships.get(user__username="ana").id})
    home = client.get("/").text
    assert "as ana does" in home and "Post as Ana" in home and "The den" not in home
    client.post(view_as)
    home = client.get("/").text
    assert "as ana does" not in home and "Post as Ana" not in home and "The den" in home


def test_retiring_a_character_asks_first_and_bringing_it_back_does_not(cast):
    question = 'data-confirm="Retire this character?'
    assert question in cast.page("ana", cast.ana.get_absolute_url())
    cast.client("ana").post(reverse("retire-persona", args=[cast.ana.id]), {"retired": "1"})
    assert question not in cast.page("ana", cast.ana.get_absolute_url())
