"""Taking an award back."""

import pytest
from django.urls import reverse

from accounts.notifications.actions import latest
from characters.access.sheets import sheet_of
from characters.actions.approval import award, take_back_award
from characters.actions.editing import save_sheet
from tests.cast import Cast
from web.refusals import Refusal


def awarded(cast, amount):
    award(cast.gm, [cast.ana], amount, "The mill")
    return sheet_of(cast.ana).version


def test_the_gm_takes_an_award_back_once_and_the_player_is_told(cast):
    url = reverse("take-back-award", args=[cast.ana.id, awarded(cast, 7)])
    awarded(cast, 9)
    history = reverse("sheet-history", args=[cast.ana.id])
    assert url in cast.page("gm", history)
    assert url not in cast.page("ana", history)
    assert cast.client("ana").post(url).status_code == 404
    assert "Ana loses this award of 7" in cast.page("gm", url)
    assert [cast.client("gm").post(url).status_code for _ in range(2)] == [302, 302]
    assert sheet_of(cast.ana).values["experience"] == 9
    assert url not in cast.page("gm", history)
    told = [notice.text for _, notice in latest(cast.viewer("ana").user) if "award" in notice.text]
    assert sorted(told) == ["Ana has received an award", "The GM has taken back an award to Ana"]


def test_the_api_takes_back_an_award_and_no_other_change(cast):
    version = awarded(cast, 7)

    def take_back(version):
        url = reverse("api:take-back-award", args=[cast.ana.id])
        return cast.client("gm").post(url, {"version": version}, content_type="application/json")

    assert take_back(version - 1).status_code == 404
    assert take_back(version).json()["values"]["experience"] == 0


@pytest.mark.parametrize(("system", "bought"), [("ryf", {"skill_brawl": 5}), ("d10", {"constitution": 5, "vigor": 5})])
def test_an_award_that_has_been_spent_stays(db, system, bought):
    cast = Cast(system)
    version = awarded(cast, 7 if system == "ryf" else 100)
    save_sheet(cast.viewer("ana"), cast.ana, bought | ({"wisdom": 5} if system == "d10" else {}))
    with pytest.raises(Refusal, match="already spent"):
        take_back_award(cast.gm, cast.ana, version)
