import re

from allauth.account.models import EmailAddress
from django.urls import reverse

from tests.factories import PASSWORD

SPANISH = {"Accept-Language": "es"}


def test_signing_up_badly_is_explained_in_the_site_s_own_spanish(cast, client):
    for sent, said in [
        ({"username": "ana"}, "Ese nombre ya está en uso."),
        ({"username": "Ana Ruiz"}, "sin espacios"),
        ({"password1": "x7!q", "password2": "x7!q"}, "demasiado corta"),
        ({"password1": "password1", "password2": "password1"}, "fácil de adivinar"),
        ({"password2": "something else"}, "no coinciden"),
    ]:
        form = {"username": "eva", "password1": PASSWORD, "password2": PASSWORD} | sent
        assert said in client.post(reverse("account_signup"), form, headers=SPANISH).text


def test_a_forgotten_password_is_replaced_through_the_link_in_the_mail(cast, client, settings, mailoutbox):
    settings.MAIL_WORKS = True
    EmailAddress.objects.create(user=cast.users["ana"], email="ana@example.org", verified=True, primary=True)
    client.post(reverse("account_reset_password"), {"email": "ana@example.org"}, headers=SPANISH)
    assert mailoutbox[0].subject == "[Tirada] Elige otra contraseña"
    link = re.search(r"http\S+", mailoutbox[0].body)[0]
    client.post(client.get(link).url, {"password1": "another long one", "password2": "another long one"})
    assert client.post(reverse("account_login"), {"login": "ana", "password": "another long one"}).status_code == 302
    assert "has been used" in cast.client("nobody").get(link).text


def test_a_change_of_language_is_confirmed_in_the_new_one(cast):
    assert "Guardado." in cast.client("ana").post(reverse("preferences"), {"language": "es"}, follow=True).text


def test_a_form_too_large_to_read_gets_a_page_that_says_so(cast, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    reply = cast.client("ana").post(reverse("notes", args=[cast.campaign.id]), {"body": "x" * 200})
    assert (reply.status_code, "too large" in reply.text) == (400, True)


def test_a_dead_invitation_says_whom_to_ask(db, client):
    for route in ("invite", "claim", "sign-up-link"):
        reply = client.get(reverse(route, args=["gone"]))
        assert (reply.status_code, "Ask whoever sent it" in reply.text) == (404, True)


def test_a_fault_gets_the_site_s_own_page_in_the_reader_s_language(cast, monkeypatch):
    monkeypatch.setattr("accounts.notifications.views.read_latest", lambda user: 1 / 0)
    client = cast.client("ana")
    client.raise_request_exception = False
    reply = client.get(reverse("notifications"), headers=SPANISH)
    assert (reply.status_code, '<html lang="es"' in reply.text, "Something went" in reply.text) == (500, True, False)
    assert reverse("preferences") in reply.text
    monkeypatch.setattr("accounts.notifications.api.latest", lambda user: 1 / 0)
    assert list(client.get(reverse("api:notifications")).json()) == ["detail"]
