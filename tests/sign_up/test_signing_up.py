from django.urls import reverse

from accounts.models import User
from campaigns.members.actions.members import create_invite
from tests.factories import PASSWORD, UserFactory


def test_the_first_account_administers_the_site_and_needs_no_mail(db, client):
    for name in ("first", "second"):
        client.post(reverse("account_signup"), {"username": name, "password1": PASSWORD, "password2": PASSWORD})
        assert client.get(reverse("site")).status_code == (200 if name == "first" else 404)
        client.logout()
    assert list(User.objects.order_by("username").values_list("is_superuser", flat=True)) == [True, False]


def test_pages_follow_the_reader_s_language_and_time_zone(cast):
    post = cast.say(None, "Dusk.")
    cast.client("ana").post(reverse("preferences"), {"language": "es", "time_zone": "Asia/Tokyo"})
    page = cast.page("ana", post.get_absolute_url())
    assert "Narrador" in page
    assert '+09:00"' in page


def sign_up(client, name, **more):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD, **more}
    return client.post(reverse("account_signup"), form, follow=True)


def signs_in_as(client, name, password=PASSWORD):
    client.logout()
    client.post(reverse("account_login"), {"login": name, "password": password})
    return getattr(client.get("/").wsgi_request.user, "username", "")


def test_a_name_is_the_same_in_any_case_but_not_without_its_accent(db, client):
    UserFactory(username="Álvaro")
    assert "Someone already has that name." in sign_up(client, "álvaro").text
    assert signs_in_as(client, "áLVARO") == "Álvaro"
    client.logout()
    sign_up(client, "Alvaro")
    assert set(User.objects.values_list("username", flat=True)) == {"Álvaro", "Alvaro"}


def test_accounts_whose_names_differ_only_in_case_each_still_sign_in(db, client):
    # SQLite tells the first two apart, and neither database the last two.
    names = ["Álvaro", "álvaro", "Eva", "eva"]
    for name in names:
        UserFactory(username=name)
    assert [signs_in_as(client, name) for name in names] == names
    assert signs_in_as(client, "eva", "a guess") == ""


def test_a_session_from_django_allauth_s_own_backend_stays_signed_in(cast, client):
    client.force_login(cast.users["ana"], "allauth.account.auth_backends.AuthenticationBackend")
    assert client.get(cast.scene.get_absolute_url()).status_code == 200


def test_signing_up_from_an_invitation_joins_its_campaign(cast, client):
    link = create_invite(cast.gm, "spectator").get_absolute_url()
    client.get(link)
    arrived = sign_up(client, "eva", next=link)
    assert arrived.request["PATH_INFO"] == cast.campaign.get_absolute_url() and "You have joined" in arrived.text
    assert cast.campaign.memberships.get(user__username="eva").role == "spectator"


def test_an_invitation_revoked_meanwhile_joins_nothing(cast, client):
    invite = create_invite(cast.gm)
    client.get(invite.get_absolute_url())
    invite.delete()
    sign_up(client, "eva")
    assert not cast.campaign.memberships.filter(user=User.objects.get(username="eva")).exists()
