import re

from django.urls import reverse

from accounts.administration.actions import password_reset_path
from accounts.models.tokens import ApiToken


def with_token(client, token, method="get"):
    send = getattr(client, method)
    return send(reverse("api:campaigns"), headers={"Authorization": f"Bearer {token}"}).status_code


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(cast, client):
    browser = cast.client("ana")
    token = re.search(r"tirada_[\w-]+", browser.post(reverse("tokens"), {"name": "Bot"}).text)[0]
    assert token not in browser.get(reverse("tokens")).text + str(ApiToken.objects.values().get())
    assert with_token(client, token) == 200
    browser.post(reverse("revoke-token", args=[ApiToken.objects.get().id]))
    assert with_token(client, token) == 401


def test_a_read_only_token_cannot_write(cast, client):
    token = ApiToken.issue(cast.users["ana"], "Reader", read_only=True)
    assert (with_token(client, token), with_token(client, token, "post")) == (200, 403)


def test_a_suspended_account_s_token_stops_working(cast, client):
    token = ApiToken.issue(cast.users["ana"], "Bot")
    cast.users["ana"].is_active = False
    cast.users["ana"].save()
    assert with_token(client, token) == 401


def test_a_read_only_token_can_ask_for_odds(cast, client):
    headers = {"Authorization": f"Bearer {ApiToken.issue(cast.users['ana'], 'Reader', read_only=True)}"}
    reply = client.post(reverse("api:roll-odds", args=[cast.campaign.id]), {"expression": "1d4 vs 3"}, headers=headers)
    assert reply.json()["results"][0]["probability"] == 0.5


def test_a_new_password_revokes_the_account_s_tokens_and_nothing_else_does(cast, client):
    ana = cast.users["ana"]
    own, other = ApiToken.issue(ana, "Bot"), ApiToken.issue(cast.users["luis"], "Bot")
    cast.client("ana").post(reverse("preferences"), {"theme": "dark"})
    assert with_token(client, own) == 200
    ana.refresh_from_db()
    form = client.get(password_reset_path(ana)).url
    client.post(form, {"password1": "another long one", "password2": "another long one"})
    assert (with_token(client, own), with_token(client, other)) == (401, 200)
