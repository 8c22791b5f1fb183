"""A player's raw values, as the API would send them."""

import pytest

from campaigns.members.actions.personas import create_persona
from characters.access.sheets import sheet_of
from characters.actions.editing import save_sheet
from engine import systems
from tests.cast import Cast
from web.refusals import Refusal

ARM, POWER = (systems.load("d10").house_rules[table][0]["key"] for table in ("weapons", "powers"))
WORN = {"key": "a", "item": ARM, "ready": False, "wear": 7, "quality": "normal", "broken": False}


@pytest.fixture(params=["draft", "in play"])
def owner(db, request):
    cast = Cast("d10")
    persona = create_persona(cast.viewer("ana"), name="Draft") if request.param == "draft" else cast.ana
    save_sheet(cast.gm, persona, {"weapons": (WORN,)})
    return cast.viewer("ana"), persona


@pytest.mark.parametrize(
    "sent",
    [
        {"weapons": (WORN | {"wear": 0},)},
        {"weapons": ({"key": "a", "item": ARM},)},
        {"weapons": (WORN, WORN)},
        {"weapons": (WORN, {"key": "b", "item": ARM, "broken": True})},
        {"weapons": (WORN | {"smuggled": 1},)},
        {"powers": ({"key": "p", "power": POWER, "level": 0},)},
        {"development": 99},
    ],
)
def test_a_player_cannot_set_what_is_the_gms(owner, sent):
    with pytest.raises(Refusal, match="Only the GM can set this"):
        save_sheet(*owner, sent)
    assert sheet_of(owner[1]).values["weapons"] == (WORN,)


def test_a_player_edits_their_own_cells_and_adds_plain_rows(owner):
    save_sheet(*owner, {"weapons": (WORN | {"ready": True},), "gear": ({"key": "g", "item": "Rope"},)})
    stored = sheet_of(owner[1]).values
    assert (stored["weapons"], stored["gear"][0]["item"]) == ((WORN | {"ready": True},), "Rope")
