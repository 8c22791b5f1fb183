"""What members are told when people and campaigns come and go, and that the bell counts only what its list shows."""

import pytest
from django.urls import reverse

from accounts.models import User
from accounts.notifications.actions import latest, unread_count
from campaigns.members.actions.campaigns import delete_campaign, update_campaign
from campaigns.members.actions.leaving import delete_account
from campaigns.members.actions.members import remove_member
from campaigns.members.actions.personas import update_persona
from campaigns.pace.actions import pacing
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.writing import write_post
from campaigns.public.actions import recruiting, reports
from tests.factories import UserFactory
from tests.pace.table import told


def seat(cast, role):
    return cast.campaign.memberships.get(user=cast.users[role]).id


@pytest.fixture
def application(cast):
    recruiting.set_listing(cast.gm, "Millers wanted.", 2)
    return recruiting.apply(cast.users["outsider"], cast.campaign, "A tinker.")


CHANGES = {
    "removal": lambda cast, application, report: remove_member(cast.gm, seat(cast, "ana")),
    "new player": lambda cast, application, report: update_persona(cast.gm, cast.ana, player=cast.users["luis"]),
    "resuming": lambda cast, application, report: pacing.resume(cast.gm),
    "ending": lambda cast, application, report: update_campaign(cast.gm, ended=True),
    "deletion": lambda cast, application, report: delete_campaign(cast.gm, "The Mill"),
    "answer": lambda cast, application, report: recruiting.answer(cast.gm, application.id, accept=False),
    "withdrawal": lambda cast, application, report: recruiting.withdraw(application.user, application.id),
    "applicant gone": lambda cast, application, report: delete_account(application.user, {}),
    "gm gone": lambda cast, application, report: delete_account(cast.users["gm"], {}),
    "report dismissed": lambda cast, application, report: reports.dismiss(report),
    "report upheld": lambda cast, application, report: reports.remove_post(report),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_the_bell_counts_only_what_its_list_shows(cast, application, change):
    UserFactory(is_superuser=True)
    whisper = write_post(cast.gm, cast.scene, Draft("Psst.", speaker="narrator", recipients=[cast.ana.id]))
    report = reports.report_post(cast.users["ana"], cast.viewer("ana"), whisper, "Rude.")
    pacing.await_posts(cast.gm, cast.scene, [cast.ana.id])
    pacing.pause(cast.gm)
    change(cast, application, report)
    for user in User.objects.all():
        assert unread_count(user) == sum(not row.read for row, notice in latest(user)), user.username


def test_members_are_told_when_a_campaign_ends_because_its_gm_has_left(cast):
    delete_account(cast.users["gm"], {})
    for role in ("ana", "spectator"):
        assert told(cast, role, "ended") == ["The campaign has ended because its GM has left. You can still read it"]


def test_an_heir_is_told_that_they_run_the_campaign(cast):
    delete_account(cast.users["gm"], {cast.campaign.id: seat(cast, "ana")})
    assert told(cast, "ana", "inherited", "ended") == ["The GM has left, and you now run the campaign"]


def test_members_are_told_once_when_the_gm_ends_a_campaign(cast):
    update_campaign(cast.gm, ended=True)
    update_campaign(cast.gm, ended=True, name="The Old Mill")
    assert told(cast, "ana", "ended") == ["The campaign has ended. You can still read it"]
    assert told(cast, "gm", "ended") == []


def test_a_removed_players_application_no_longer_says_accepted(cast, application):
    recruiting.answer(cast.gm, application.id, accept=True)
    assert "Accepted" in cast.page("outsider", "/")
    remove_member(cast.gm, seat(cast, "outsider"))
    page = cast.page("outsider", application.listing.get_absolute_url())
    assert "You no longer play in this campaign." in page and "Accepted" not in page + cast.page("outsider", "/")
    assert unread_count(cast.users["outsider"]) == 0


def test_an_answered_applications_links_say_what_has_happened(cast, application):
    recruiting.answer(cast.gm, application.id, accept=False)
    assert "withdrawn or answered" in cast.page("gm", reverse("application", args=[cast.campaign.id, application.id]))
    withdrawing = cast.client("outsider").post(reverse("withdraw-application", args=[application.id]), follow=True)
    assert "already been answered" in withdrawing.text and "Declined" in withdrawing.text
