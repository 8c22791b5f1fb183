import pytest
from django.urls import reverse

from accounts.models import User
from campaigns.members.actions.campaigns import update_campaign
from campaigns.public.actions import recruiting
from web.refusals import Refusal

FIND = "/games/"


@pytest.fixture
def listing(cast):
    cast.client("gm").post(reverse("openness", args=[cast.campaign.id]), {"seats": 1, "pitch": "Millers wanted."})
    return cast.campaign.listing


def test_an_accepted_applicant_becomes_a_player_and_fills_the_last_seat(cast, listing):
    assert "Millers wanted." in cast.page("anonymous", FIND)
    cast.client("outsider").post(listing.get_absolute_url(), {"message": "A tinker."})
    assert "outsider would like to join" in cast.page("gm", "/")
    url = reverse("application", args=[cast.campaign.id, listing.applications.get().id])
    cast.client("gm").post(url, {"reply": "Come in."})
    assert cast.viewer("outsider").can_play
    assert "Millers wanted." not in cast.page("anonymous", FIND)
    assert "Come in." in cast.page("outsider", listing.get_absolute_url())


def test_a_declined_applicant_stays_out_and_cannot_apply_again_until_the_next_call(cast, listing):
    outsider = cast.users["outsider"]
    application = recruiting.apply(outsider, cast.campaign, "Me!")
    cast.client("gm").post(reverse("application", args=[cast.campaign.id, application.id]), {"decline": ""})
    assert "Declined" in cast.page("outsider", "/") and not outsider.memberships.exists()
    with pytest.raises(Refusal, match="already applied"):
        recruiting.apply(outsider, cast.campaign, "Me again!")
    for seats in (0, 2):
        recruiting.set_listing(cast.gm, "Once more.", seats)
    assert recruiting.apply(outsider, cast.campaign, "Me again!").status == "waiting"


def test_a_withdrawn_application_cannot_be_accepted(cast, listing):
    application = recruiting.apply(cast.users["outsider"], cast.campaign, "Me!")
    cast.client("outsider").post(reverse("withdraw-application", args=[application.id]))
    with pytest.raises(Refusal, match="withdrawn"):
        recruiting.answer(cast.gm, application.id, accept=True)


def test_a_spectator_may_apply_for_a_seat_and_a_player_may_not(cast, listing):
    recruiting.answer(cast.gm, recruiting.apply(cast.users["spectator"], cast.campaign, "Me!").id, accept=True)
    recruiting.set_listing(cast.gm, "More.", 1)
    with pytest.raises(Refusal, match="already in"):
        recruiting.apply(cast.users["spectator"], cast.campaign, "Me!")


def test_games_are_filtered_by_system_and_language(cast, listing):
    assert "The Mill" in cast.page("anonymous", f"{FIND}?system=ryf&language=en")
    for query in ("system=d6", "language=es", "read"):
        assert "The Mill" not in cast.page("anonymous", f"{FIND}?{query}")


def test_a_listing_comes_down_when_its_campaign_ends_or_its_gm_is_suspended(cast, listing):
    update_campaign(cast.gm, ended=True)
    assert "The Mill" not in cast.page("anonymous", FIND)
    update_campaign(cast.gm, ended=False)
    User.objects.filter(username="gm").update(is_active=False)
    assert cast.client("anonymous").get(listing.get_absolute_url()).status_code == 404
