import json
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from django.urls import reverse

from campaigns.posts.actions.pictures import upload_picture
from combat.actions.declaring import declare
from combat.actions.previewing import lock_round
from combat.models import Encounter
from engine.rounds.inputs import Order
from tests.archive.files import entries, exported, rows
from tests.cast import Cast, picture_file
from tests.leaks.test_no_trace import keep_secrets_from_luis


def test_a_players_export_and_book_do_not_change_when_secrets_are_added(cast):
    fight, post = cast.fight(), cast.say(cast.ana, "In the open. [private]At first.[/private]")

    def downloads():
        files = entries(exported(cast.viewer("luis")))
        files["manifest.json"] = json.loads(files["manifest.json"])["rows"]
        book = cast.client("luis").get(reverse("book", args=[cast.campaign.id]) + "?binding=html&dice&notes")
        return files, b"".join(book)

    before = downloads()
    keep_secrets_from_luis(cast, fight, post)
    assert downloads() == before
    assert b"In the open." in before[0]["posts.jsonl"]
    assert b"position" not in before[0]["posts.jsonl"] + before[0]["rolls.jsonl"]


def test_a_gm_who_commands_a_side_blind_gets_no_sealed_order_until_the_round_is_locked(cast):
    fight = cast.fight()
    Encounter.objects.update(gm_side="foes")
    declare(cast.viewer("ana"), fight, cast.game.piece(fight, "Ana"), (Order("other", {"text": "zqambush"}),))
    blind = entries(exported(cast.gm))
    assert b"zqambush" not in b"".join(blind.values())
    assert json.loads(blind["manifest.json"])["edition"] == "reader"
    lock_round(cast.gm, fight)
    assert b"zqambush" in entries(exported(cast.gm))["declarations.jsonl"]


def test_a_picture_that_is_only_in_someones_draft_stays_out_even_for_the_gm(cast):
    posted, unposted = (upload_picture(cast.viewer("ana"), picture_file()) for _ in range(2))
    cast.say(cast.ana, f"![]({posted.get_absolute_url()})")
    for role in ("gm", "luis"):
        files = entries(exported(cast.viewer(role)))
        assert [name for name in files if name.endswith(".webp")] == [f"pictures/{posted.id}.webp"]
        assert unposted.id.encode() not in b"".join(files.values())


@pytest.mark.filterwarnings("error:StreamingHttpResponse")
def test_a_real_server_streams_the_export(site):
    cast = Cast()
    cast.say(cast.ana, "Hello.")
    cookie = cast.client("gm").cookies.output(attrs=[], header="").strip()
    request = Request(site + reverse("api:export", args=[cast.campaign.id]), headers={"Cookie": cookie})
    with build_opener(ProxyHandler({})).open(request) as reply:
        content = reply.read()
    assert int(reply.headers["Content-Length"]) == len(content)
    assert rows(content, "posts")[0]["body"] == "Hello."
