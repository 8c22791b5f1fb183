"""The routes whose names are fixed, used as a script would use them."""

import pytest

from tests.factories import UserFactory


@pytest.fixture
def call(db, client):
    def call(user, method, route, body=None, status=200):
        client.force_login(user)
        response = getattr(client, method)(f"/api/v1/{route}", body, content_type="application/json")
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    return call


def test_a_script_can_set_up_a_campaign_and_post_in_it(call):
    gm, ana, luis = UserFactory.create_batch(3)
    campaign = call(gm, "post", "campaigns/", {"name": "Mill", "system": "ryf"}, 201)["id"]
    token = call(gm, "post", f"campaigns/{campaign}/invites/", {}, 201)["token"]
    call(ana, "get", f"campaigns/{campaign}/rolls/", status=404)
    for player in (ana, luis):
        call(player, "post", f"invites/{token}/accept/", {})
    persona = call(ana, "post", f"campaigns/{campaign}/personas/", {"name": "Ana"}, 201)["id"]
    scene = call(gm, "post", f"campaigns/{campaign}/scenes/", {"title": "Yard"}, 201)["id"]

    post = call(ana, "post", f"scenes/{scene}/posts/", {"body": "**Hi** [[3d1]]", "persona": persona}, 201)
    assert post["html"].startswith("<p><strong>Hi</strong>")
    assert [roll["total"] for roll in post["rolls"]] == [3]
    call(ana, "post", f"scenes/{scene}/posts/", {"body": "For the GM", "recipients": []}, 201)
    listed = call(luis, "get", f"scenes/{scene}/posts/")
    assert ([each["id"] for each in listed["results"]], listed["next"]) == ([post["id"]], None)
    assert "body" not in listed["results"][0]

    call(luis, "patch", f"posts/{post['id']}/", {"body": "Mine now"}, 404)
    assert call(ana, "patch", f"posts/{post['id']}/", {"body": post["body"] + "!"})["rolls"] == post["rolls"]
    call(ana, "delete", f"posts/{post['id']}/", status=204)
    assert [roll["id"] for roll in call(luis, "get", f"campaigns/{campaign}/rolls/")["results"]] == [
        post["rolls"][0]["id"]
    ]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"body": "[[1d0]]"}, "body"),
        ({}, "body"),
        ({"body": "x", "recipients": ["who"]}, "recipients"),
        ({"body": "x", "persona": "who"}, "persona"),
    ],
)
def test_bad_input_is_a_400_that_names_the_field(cast, call, body, field):
    assert list(call(cast.users["ana"], "post", f"scenes/{cast.scene.id}/posts/", body, 400)) == [field]


def test_forbidden_and_missing_look_the_same(cast, call):
    post, outsider = cast.say(None, "Dusk."), cast.users["outsider"]
    assert call(outsider, "get", f"posts/{post.id}/", status=404) == call(outsider, "get", "posts/none/", status=404)
