from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from campaigns.models import Post
from campaigns.models.drafts import Receipt
from tests.factories import PASSWORD
from web.jobs import Worker


@pytest.fixture
def call(cast):
    def send(role, operation, **body):
        method, route = operation.format(campaign=cast.campaign.id, scene=cast.scene.id).split()
        client, url = cast.client(role), f"/api/v1/{route}"
        reply = client.get(url) if method == "GET" else getattr(client, method.lower())(url, body, "application/json")
        return reply.json() if reply.status_code not in (204, 404) else reply.status_code

    return send


def test_a_draft_saved_through_the_api_is_in_the_composer_and_is_posted_once(cast, call):
    text = {"body": "I whisper.", "persona": cast.ana.id, "recipients": [cast.luis.id]}
    stamp = call("ana", "PUT scenes/{scene}/draft/", **text)["current"]["stamp"]
    assert "I whisper." in cast.page("ana")
    assert call("gm", "GET scenes/{scene}/draft/")["current"] is None
    assert len(call("ana", "GET campaigns/{campaign}/drafts/")["results"]) == 1
    posted = call("ana", "POST scenes/{scene}/draft/post/", stamp=stamp)
    assert {name: posted[name] for name in text} == text
    assert list(call("ana", "POST scenes/{scene}/draft/post/", stamp=stamp)) == ["stamp"]
    assert Post.objects.count() == 1


def test_a_draft_that_was_not_started_from_is_set_aside_and_can_come_back(call):
    first = call("ana", "PUT scenes/{scene}/draft/", body="One")["current"]["stamp"]
    assert call("ana", "PUT scenes/{scene}/draft/", body="Two", base=first)["set_aside"] == []
    (aside,) = call("ana", "PUT scenes/{scene}/draft/", body="Three")["set_aside"]
    version = f"scenes/{{scene}}/draft/versions/{aside['stamp']}/"
    assert call("ana", f"POST {version}")["current"]["body"] == "Two"
    assert call("ana", f"DELETE {version}") == 404
    call("ana", "DELETE scenes/{scene}/draft/")
    assert call("ana", "GET scenes/{scene}/draft/")["current"] is None


def test_a_draft_is_held_back_when_others_have_posted_since_the_post_seen(cast, call):
    seen = cast.say(None, "Dusk.")
    stamp = call("ana", "PUT scenes/{scene}/draft/", body="I wait.")["current"]["stamp"]
    cast.say(None, "A shot.")
    assert list(call("ana", "POST scenes/{scene}/draft/post/", stamp=stamp, seen=seen.id)) == ["seen"]
    assert call("ana", "GET scenes/{scene}/draft/")["current"]["body"] == "I wait."


def test_receipts_are_forgotten_after_ninety_days(cast):
    for days in (89, 91):
        Receipt.objects.create(user=cast.users["ana"], token=days, created_at=timezone.now() - timedelta(days))
    Worker().work()
    assert Receipt.objects.get().token == "89"


def test_preferences_and_mail_settings_change_one_at_a_time(call):
    assert call("ana", "PATCH account/", language="es")["language"] == "es"
    assert call("ana", "PATCH account/", time_zone="Mars") == {"time_zone": ["Esa zona horaria no existe."]}
    call("ana", "PATCH account/mail/", mode="digest")
    assert call("ana", "PATCH account/mail/", digest_hour=20) == {
        "mode": "digest",
        "digest_hour": 20,
        "new_posts": True,
    }


def test_making_a_token_or_deleting_the_account_takes_the_password(call):
    for operation in ("POST account/tokens/", "POST account/delete/"):
        assert list(call("ana", operation, name="Bot", password="guess")) == ["password"]
    assert call("ana", "POST account/tokens/", name="Bot", password=PASSWORD)["token"].startswith("tirada_")
    (token,) = call("ana", "GET account/tokens/")["results"]
    assert [call(role, f"DELETE account/tokens/{token['id']}/") for role in ("luis", "ana")] == [404, 204]
    assert call("ana", "POST account/delete/", password=PASSWORD) == 204
    assert not User.objects.filter(username="ana").exists()


def test_listing_notifications_or_posts_leaves_them_unread_until_they_are_marked(cast, call):
    post = cast.say(None, "Your move, @ana.")
    assert [call("ana", "GET notifications/")["results"][0]["read"] for _ in range(2)] == [False] * 2
    call("ana", "POST notifications/read/")
    assert call("ana", "GET notifications/")["results"][0]["read"]
    assert call("ana", "GET unread/")["results"][0]["unread"] == 1
    call("ana", f"POST posts/{post.id}/read/")
    assert call("ana", "GET unread/")["results"] == []


def test_an_administrator_settles_reports_and_suspends_through_the_api(cast, call):
    User.objects.filter(username="outsider").update(is_superuser=True)
    call("luis", f"POST posts/{cast.say(cast.ana, 'Rude.').id}/report/", reason="Rude")
    assert call("gm", "GET site/reports/") == call("gm", "GET site/accounts/") == 404
    (report,) = call("outsider", "GET site/reports/")["results"]
    call("outsider", f"POST site/reports/{report['id']}/", remove=True)
    assert call("outsider", "GET site/reports/?settled=true")["results"][0]["outcome"] == "removed"
    (ana,) = call("outsider", "GET site/accounts/?q=ana")["results"]
    standing = {"administrator": False, "suspended": True}
    assert list(call("outsider", f"PUT site/accounts/{ana['id']}/", **standing, password="guess")) == ["password"]
    assert call("outsider", f"PUT site/accounts/{ana['id']}/", **standing, password=PASSWORD)["suspended"]
    assert call("outsider", "PUT site/sign-up/", invite_only=True) == call("outsider", "GET site/sign-up/")


def test_the_table_s_waits_and_absences_can_be_read(cast, call):
    call("gm", "PUT scenes/{scene}/awaited/", personas=[cast.ana.id])
    assert call("luis", "GET scenes/{scene}/awaited/") == {"personas": [cast.ana.id]}
    assert call("luis", "GET campaigns/{campaign}/waiting/")["results"] == [
        {"task": "Post as Ana", "deadline": None, "username": "ana"}
    ]
    call("luis", "POST campaigns/{campaign}/absences/", starts_at="2900-01-01T00:00Z", ends_at="2900-01-02T00:00Z")
    (absence,) = call("ana", "GET campaigns/{campaign}/absences/")["results"]
    assert (absence["username"], absence["stand_in"]) == ("luis", None)


def test_a_refusal_names_the_api_s_field_and_not_the_page_s(call):
    dates = {"starts_at": "2900-01-02T00:00Z", "ends_at": "2900-01-01T00:00Z"}
    assert list(call("ana", "POST campaigns/{campaign}/absences/", **dates)) == ["ends_at"]
    assert list(call("gm", "POST campaigns/{campaign}/pause/", until="9999-12-31T23:00Z")) == ["until"]
    assert list(call("gm", "POST campaigns/{campaign}/handouts/", title="Map", readers=["x"])) == ["readers"]
    assert list(call("ana", "POST scenes/{scene}/posts/", body="Hi", persona="x")) == ["persona"]


def test_a_preview_rolls_nothing_and_the_rules_can_be_read(cast, call):
    assert "Will roll 1d6" in call("ana", "POST scenes/{scene}/posts/preview/", body="[[1d6]]")["html"]
    assert call("ana", "GET campaigns/{campaign}/rolls/")["results"] == []
    for system in call("ana", "GET systems/")["results"]:
        assert call("ana", f"GET systems/{system['key']}/rules/")["results"][0]["rules"][0]["text"]
