import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import User
from accounts.models.sign_up import SignUpLink
from accounts.notifications.actions import read_latest
from campaigns.members.actions.members import create_invite
from campaigns.models.reports import Report
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.pictures import upload_picture
from campaigns.posts.actions.writing import edit_post
from tests.cast import picture_file
from tests.factories import PASSWORD, UserFactory


@pytest.fixture
def admin(cast):
    cast.users["admin"] = UserFactory(username="admin", is_superuser=True)
    return cast.client("admin")


def signs_up(client, name):
    client.post(reverse("account_signup"), {"username": name, "password1": PASSWORD, "password2": PASSWORD})
    return User.objects.filter(username=name).exists()


def signs_in(name, password=PASSWORD):
    client = Client()
    client.post(reverse("account_login"), {"login": name, "password": password})
    return client.get(reverse("preferences")).status_code == 200


def test_an_invite_only_site_lets_in_its_first_account_and_then_nobody(db, settings):
    settings.INVITE_ONLY = True
    assert signs_up(Client(), "first") and User.objects.get().is_superuser
    assert not signs_up(Client(), "second")


def test_a_campaigns_invite_link_opens_an_invite_only_site_until_it_is_revoked(cast, admin):
    admin.post(reverse("set-sign-up"), {"invite_only": "1"})
    invite, early, late = create_invite(cast.gm), Client(), Client()
    assert not signs_up(early, "early")
    for client in (early, late):
        client.get(invite.get_absolute_url())
    assert signs_up(early, "early")
    invite.delete()
    assert not signs_up(late, "late")


def test_an_administrators_link_lets_one_person_in(cast, admin):
    admin.post(reverse("set-sign-up"), {"invite_only": "1"})
    admin.post(reverse("new-sign-up-link"))
    one, two = Client(), Client()
    for client in (one, two):
        client.get(SignUpLink.objects.get().get_absolute_url())
    assert signs_up(one, "one") and not signs_up(two, "two")


def test_suspension_ends_sessions_for_good_and_reinstating_allows_signing_in(cast, admin):
    ana, browser = cast.users["ana"], cast.client("ana")
    admin.post(reverse("suspend-account", args=[ana.id]))
    assert not signs_in("ana")
    admin.post(reverse("reinstate-account", args=[ana.id]))
    assert browser.get(reverse("preferences")).status_code == 302
    assert signs_in("ana")


def test_an_administrator_cannot_suspend_themselves(cast, admin):
    assert "Another administrator" in admin.post(reverse("suspend-account", args=[cast.users["admin"].id])).text


def test_a_reset_link_changes_a_password_once_without_mail(cast, admin, mailoutbox):
    old_session, client = cast.client("ana"), Client()
    link = admin.post(reverse("site-account", args=[cast.users["ana"].id])).context["reset_link"]
    client.post(client.get(link).url, {"password1": "quite another one", "password2": "quite another one"})
    assert signs_in("ana", "quite another one") and not signs_in("ana")
    assert old_session.get(reverse("preferences")).status_code == 302
    assert Client().get(link, follow=True).context["token_fail"] and not mailoutbox


def test_an_administrator_sees_a_post_only_as_its_reporter_saw_it(cast, admin):
    shown, kept = (upload_picture(cast.viewer("ana"), picture_file()) for _ in range(2))
    post = cast.say(
        cast.ana,
        f"<b>Rude</b> ![]({shown.get_absolute_url()}) [private=Luis]Ruder [[1d6 rudest]][/private] "
        f"[private]A plan [[1d6 scheming]] ![]({kept.get_absolute_url()})[/private]",
    )
    cast.client("luis").post(reverse("report-post", args=[post.id]), {"reason": "Insults."})
    edit_post(cast.viewer("ana"), post, Draft("Polite."))
    seen, report = cast.page("admin", reverse("site-reports")), Report.objects.get()
    assert all(words in seen for words in ("&lt;b&gt;Rude", "Ruder", "rudest", "Insults."))
    assert not any(words in seen for words in ("A plan", "scheming", "Polite", kept.id))
    pictures = [admin.get(reverse("reported-picture", args=[report.id, each.id])) for each in (shown, kept)]
    assert [response.status_code for response in pictures] == [200, 404]
    assert admin.get(post.get_absolute_url()).status_code == 404


def test_removing_a_post_settles_every_report_of_it(cast, admin):
    post = cast.say(cast.ana, "Buy my pills")
    for role in ("luis", "luis", "spectator"):
        cast.client(role).post(reverse("report-post", args=[post.id]), {"reason": "Spam."})
    assert "2 reports" in cast.page("admin", "/")
    assert [notice.text for _, notice in read_latest(cast.users["admin"])] == ["A post has been reported"] * 2
    admin.post(reverse("settle-report", args=[Report.objects.first().id]), {"remove": "1"})
    assert "pills" not in cast.page("gm")
    assert [report.outcome for report in Report.objects.all()] == ["removed", "removed"]
