"""A form sent twice acts once."""

import re

import pytest
from django.urls import reverse

from accounts.models.tokens import ApiToken
from campaigns.models import Campaign, Invite, Scene
from web.once import once
from web.refusals import Refusal

NEW_CAMPAIGN = {"name": "Twice", "system": "ryf", "language": "en"}


def opened(client, url):
    """The hidden field of a form that has just been opened."""
    return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]}


@pytest.mark.parametrize(
    ("route", "in_campaign", "form", "model"),
    [
        ("new-campaign", False, NEW_CAMPAIGN, Campaign),
        ("tokens", False, {"name": "Bot"}, ApiToken),
        ("new-scene", True, {"title": "Twice", "audience": "everyone"}, Scene),
        ("new-invite", True, {"role": "player"}, Invite),
    ],
)
def test_the_same_form_acts_once_and_one_opened_afresh_acts_again(cast, route, in_campaign, form, model):
    gm, url = cast.client("gm"), reverse(route, args=[cast.campaign.id] if in_campaign else [])
    before, sent = model.objects.count(), form | opened(gm, reverse("tokens"))
    first, second = gm.post(url, sent), gm.post(url, sent)
    assert (model.objects.count(), second.url) == (before + 1, first["Location"])
    assert "already been sent" in gm.get(second.url).text
    gm.post(url, form | opened(gm, reverse("tokens")))
    assert model.objects.count() == before + 2


def test_a_form_that_was_refused_or_has_been_changed_is_no_repeat(cast):
    gm, url = cast.client("gm"), reverse("new-campaign")
    form = NEW_CAMPAIGN | opened(gm, url)
    statuses = [gm.post(url, form | {"name": name}).status_code for name in ("", "", "One", "Two", "One")]
    assert statuses == [400, 400, 302, 302, 302]
    assert Campaign.objects.filter(name__in=["One", "Two"]).count() == 3


def test_a_repeat_that_arrives_while_the_first_is_at_work_is_refused(cast):
    request = cast.client("gm").post(reverse("new-campaign"), {"once": "abc"}).wsgi_request
    with pytest.raises(Refusal, match="still on its way"):
        once(request, lambda: once(request, lambda: pytest.fail("It acted twice.")))
