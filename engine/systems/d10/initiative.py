"""Who goes first. It is rolled every round, and only the GM sees it."""

from itertools import groupby

from engine.rounds.audience import GM_ONLY
from engine.rounds.state import Piece
from engine.rounds.turns import roll_off
from engine.systems.d10.character import Character
from engine.systems.d10.fight_round import FightRound
from engine.systems.d10.rolls import Test
from engine.words import text


def initiative_test(character: Character) -> Test:
    return Test(text("d10.initiative"), (character.bonus("dexterity"), *character.penalties), open_ended=False)


def turn_order(fight_round: FightRound) -> list[str]:
    """Roll initiative and return the ids in order.

    Whoever fumbled last round goes after the rest. Ties go to the higher Dexterity, and then to a roll-off.
    """
    table = fight_round.table
    pieces = [piece for piece in table.state.pieces if piece.id in fight_round.declarations]
    standings: dict[str, tuple[bool, int, int]] = {}
    for piece in pieces:
        character = fight_round.character(piece)
        total = table.roll(piece, "initiative", initiative_test(character).throw, secret=True).total
        table.tell("d10.initiative", "d10.rolls-initiative", piece=piece, total=total, to=GM_ONLY, minor=True)
        standings[piece.id] = (piece.effect("fumbled") is None, total, character.attribute("dexterity"))

    def standing(piece: Piece) -> tuple[bool, int, int]:
        return standings[piece.id]

    ties = (list(tied) for _, tied in groupby(sorted(pieces, key=standing, reverse=True), standing))
    return [piece.id for tied in ties for piece in roll_off(table, tied, "d10.initiative", 10, secret=True)]
