"""Who goes first. It is rolled every round, and only the GM sees it."""

from itertools import groupby

from engine.rounds.audience import GM_ONLY
from engine.rounds.state import Piece
from engine.rounds.turns import roll_off
from engine.systems.d10.bout import Bout
from engine.systems.d10.character import Character
from engine.systems.d10.rolls import Test
from engine.words import text


def initiative_test(character: Character) -> Test:
    return Test(text("d10.initiative"), (character.bonus("dexterity"), *character.penalties), open_ended=False)


def turn_order(bout: Bout) -> list[str]:
    table = bout.table
    pieces = [piece for piece in table.state.pieces if piece.id in bout.declarations]
    standings: dict[str, tuple[bool, int, int]] = {}
    for piece in pieces:
        character = bout.now(piece)
        total = table.roll(piece, "initiative", initiative_test(character).throw, secret=True).total
        table.tell("d10.initiative", "d10.rolls-initiative", piece=piece, total=total, to=GM_ONLY, minor=True)
        standings[piece.id] = (piece.effect("fumbled") is None, total, character.attribute("dexterity"))

    def standing(piece: Piece) -> tuple[bool, int, int]:
        return standings[piece.id]

    ties = (list(tied) for _, tied in groupby(sorted(pieces, key=standing, reverse=True), standing))
    return [piece.id for tied in ties for piece in roll_off(table, tied, "d10.initiative", 10, secret=True)]
