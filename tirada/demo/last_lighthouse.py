"""Freeform, in English: a sheet that the GM has redesigned, and a round decided by rulings."""

from campaigns.appearance.actions import set_accent
from campaigns.models.campaigns import Accent
from campaigns.scenes.actions.scenes import create_scene
from combat.actions.declaring import declare
from combat.actions.previewing import add_ruling
from combat.actions.roster import Entry, start_fight
from engine import systems
from engine.rounds.inputs import Order, Ruling
from engine.values import Row, Values, rows
from tirada.demo.table import Table


def _design() -> Values:
    standard = systems.load("freeform").house_rules
    nerve: Row = {"key": "nerve", "name_en": "Nerve", "name_es": "Temple", "group": "Condition", "formula": "4+Wits"}
    oil: Row = {"key": "oil", "name_en": "Lamp oil", "name_es": "Aceite", "group": "Belongings", "tradable": True}
    steady: Row = {"key": "steady", "name_en": "Hold steady", "name_es": "Aguantar", "formula": "2d6+Nerve"}
    added = {"tracks": nerve, "numbers": oil | {"start": 3}, "rolls": steady}
    return {table: (*rows(standard, table), row) for table, row in added.items()}


def build(table: Table) -> None:
    game = table.campaign(
        "The Last Lighthouse",
        "freeform",
        "en",
        "The sea went out eleven years ago and has not come back. The keepers still light the lamp, because "
        "something out there still steers by it.",
        _design(),
    )
    set_accent(game.gm, Accent.AMBER)
    morag = game.character(
        table.one,
        "Morag Tulloch",
        "Principal keeper. Writes “calm” in the log every night.",
        {"text_concept": "Keeper of the light", "number_strength": 2, "number_wits": 1},
    )
    pip = game.character(
        table.two,
        "Pip",
        "Walked in from the seabed, aged about six, and stayed.",
        {"text_concept": "Assistant keeper", "number_agility": 3, "number_wits": 2, "number_strength": -1},
    )
    pilot = game.character(None, "The Pilot", "Dripping wet.", {"number_strength": 4})
    stairs = create_scene(game.gm, title="A hundred and twelve steps")
    game.say(
        stairs,
        None,
        "At ten past three the lamp gutters, for no longer than a blink. Far out on the dry sand, something very "
        "large runs aground.\n\nBy four, someone is climbing the stairs to complain.",
    )
    fight = start_fight(
        game.gm, stairs, "The complaint", [Entry(morag, "party"), Entry(pip, "party"), Entry(pilot, "foes")]
    )
    for persona, deed, roll, story in (
        (morag, "Holds the trapdoor shut.", "roll_strength", "— We are closed, she tells the floor, and stands on it."),
        (pip, "Trims the wick without looking round.", "roll_steady", "Pip knows that tread, and wishes otherwise."),
    ):
        orders = (Order("act", {"text": deed}), Order("named_roll", {"roll": roll}))
        declare(game.viewer(persona.player), fight, game.piece(fight, persona.name), orders, story)
    fright = Ruling(game.piece(fight, "Pip"), harm=2, track="track_nerve", reason="It calls Pip by another name.")
    add_ruling(game.gm, fight, fright)
    game.resolve(fight)
