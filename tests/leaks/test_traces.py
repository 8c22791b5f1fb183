"""A secret can leak without its words: as a match, a count or an unread mark. These pages must not change at all."""

import re

from django.urls import reverse

from campaigns.core.access.scenes import scenes_with_unread
from campaigns.library.actions import HandoutContents, save_handout
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.rolling import RollOrder, roll_first
from campaigns.posts.actions.writing import edit_post, write_post
from campaigns.scenes.actions.scenes import create_scene


def test_secrets_change_no_search_unread_mark_or_list_of_those_who_cannot_read_them(cast):
    cast.say(None, "The mill is dark.")
    cast.page("luis")
    cast.page("spectator")
    mixed = cast.say(cast.ana, "A lantern swings over the mill.")
    here = [cast.campaign.id]
    urls = [reverse(name, args=here) for name in ("campaign", "handouts", "roll-log")]
    for query in ("mill", "poison", "mill poison", '"lantern swings"', "poi"):
        urls += [f"{reverse(name, args=here)}?q={query}" for name in ("search", "api:search")]

    def everything(role):
        client = cast.client(role)
        pages = [re.sub(r'token" value="\w+"', "", client.get(url).text) for url in (*urls, reverse("home"))]
        unread = [(scene.id, count) for scene, count in scenes_with_unread([cast.viewer(role)])]
        return pages, unread, client.get(reverse("scene-unread", args=[cast.scene.id])).url

    before = {role: everything(role) for role in ("luis", "spectator", "gm")}
    edit_post(cast.viewer("ana"), mixed, Draft("A lantern [private]mill poison[/private] swings over the mill."))
    cast.say(None, "[private=Ana]Poison in the mill.[/private]")
    write_post(cast.gm, cast.scene, Draft("mill poison", "", "narrator", [cast.ana.id]))
    cast.game.say(create_scene(cast.gm, [cast.ana.id], title="Cellar"), cast.ana, "mill poison [[1d6]]")
    roll_first(cast.viewer("ana"), cast.scene, "", RollOrder("1d6"), "private")
    save_handout(cast.gm, HandoutContents("Poison", "mill", [cast.ana.id]))

    assert before["luis"][1] == [(cast.scene.id, 1)]
    assert everything("luis") == before["luis"]
    assert everything("spectator") == before["spectator"]
    assert everything("gm") != before["gm"]
