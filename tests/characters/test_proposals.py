"""A change that waits for the GM while play goes on."""

import pytest

from characters.access.sheets import proposal_of, sheet_of, values_of
from characters.actions.approval import approve_sheet
from characters.actions.editing import StaleSheet, save_sheet
from characters.actions.trading import give
from characters.merging import merge
from engine import systems
from engine.fields import Field
from engine.words import Text
from tests.cast import Cast
from web.refusals import Refusal

ARM = systems.load("d10").house_rules["weapons"][0]["key"]


def values(cast):
    return values_of(cast.gm.campaign, sheet_of(cast.ana))


def wear_out(cast):
    save_sheet(cast.gm, cast.ana, {"weapons": (values(cast)["weapons"][0] | {"wear": 3},)})


@pytest.fixture
def shopping(db):
    """Ana has asked to pay 40 of her 50 coins for a second weapon."""
    cast = Cast("d10")
    save_sheet(cast.gm, cast.ana, {"money": 50, "weapons": ({"key": "old", "item": ARM},)})
    weapons = (*values(cast)["weapons"], {"key": "new", "item": ARM})
    save_sheet(cast.viewer("ana"), cast.ana, {"money": 10, "weapons": weapons})
    return cast


def test_a_purchase_is_approved_after_wear_and_a_gift_and_undoes_neither(shopping):
    cast = shopping
    wear_out(cast)
    give(cast.viewer("luis"), cast.luis, cast.ana.id, {"money": 20}, sheet_of(cast.luis).version)
    shown = proposal_of(cast.gm.campaign, sheet_of(cast.ana)).changes
    approve_sheet(cast.gm, cast.ana)
    for sheet in (shown, values(cast)):
        assert (sheet["money"], [(row["key"], row["wear"]) for row in sheet["weapons"]]) == (
            30,
            [("old", 3), ("new", 0)],
        )


def test_money_that_has_been_given_away_cannot_be_spent_as_well(shopping):
    cast = shopping
    give(cast.viewer("ana"), cast.ana, cast.luis.id, {"money": 30}, sheet_of(cast.ana).version)
    with pytest.raises(Refusal, match="Credits cannot be less than 0"):
        approve_sheet(cast.gm, cast.ana)
    assert values(cast)["money"] == 20


def test_an_old_form_changes_its_own_cell_and_clashes_only_there(shopping):
    cast = shopping
    version, (row,) = sheet_of(cast.ana).version, values(cast)["weapons"]
    wear_out(cast)
    save_sheet(cast.viewer("ana"), cast.ana, {"weapons": (row | {"ready": not row["ready"]},)}, version)
    assert values(cast)["weapons"] == (row | {"ready": not row["ready"], "wear": 3},)
    with pytest.raises(StaleSheet):
        save_sheet(cast.gm, cast.ana, {"weapons": (row | {"wear": 1},)}, version)


@pytest.mark.parametrize(
    ("base", "wanted", "current", "merged"),
    [
        ("rope:5", "rope:8", "rope:3", "rope:6"),
        ("rope:5", "", "rope:7", "rope:2"),
        ("rope:1 oil:1", "rope:1 oil:2", "oil:1", "oil:2"),
        ("", "oil:1", "oil:1", "oil:1 oil:1"),
        ("oil:1 oil:4", "oil:1 oil:5", "oil:4", "oil:5"),
        ("rope:1", "", "", None),
        ("rope:5", "", "rope:2", None),
        ("rope:1", "rope:2", "", None),
    ],
)
def test_rows_without_keys_merge_by_what_they_hold(base, wanted, current, merged):
    def sheet(written):
        stacks = (each.split(":") for each in written.split())
        return {"gear": tuple({"item": item, "quantity": int(count)} for item, count in stacks)}

    name = Text.plain("Gear")
    gear = Field("gear", name, "table", columns=(Field("item", name, "text"), Field("quantity", name)))
    result = merge([gear], sheet(base), sheet(wanted), sheet(current), counted={"gear"})
    if merged is None:
        assert result.clashes == ["gear"]
    else:
        assert (result.changes, result.clashes) == (sheet(merged), [])
