"""Who goes first. Each combatant rolls once, in the round they join."""

from functools import partial
from itertools import groupby

from engine.dice import Dice, Die, Modifier, Roll
from engine.dice.results import sum_of
from engine.dice.rolling import kept_total, throw_target_die
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.rounds.turns import roll_off
from engine.systems.ryf import character
from engine.systems.ryf.house_rules import HouseRules
from engine.values import number
from engine.words import text


def turn_order(rules: HouseRules, table: Table, fighting: list[str]) -> list[str]:
    newcomers = [piece_id for piece_id in fighting if "initiative" not in table.piece(piece_id).marks]
    for piece in map(table.piece, newcomers):
        total = table.roll(piece, "initiative", partial(_roll, rules, piece)).total
        table.set_mark(piece, "initiative", total)
        table.tell("ryf.initiative", "ryf.rolls-initiative", piece=piece, total=total, minor=True)

    rolled = [piece for piece in table.state.pieces if "initiative" in piece.marks]
    order: list[str] = []
    for _, group in groupby(sorted(rolled, key=_standing, reverse=True), _standing):
        tied = sorted(group, key=lambda piece: number(piece.marks, "tie"))
        if len(tied) > 1 and any(piece.id in newcomers for piece in tied):
            # Those who were already fighting keep their order among themselves.
            old = iter([piece for piece in tied if piece.id not in newcomers])
            tied = [p if p.id in newcomers else next(old) for p in roll_off(table, tied, "ryf.initiative", 10)]
            for place, piece in enumerate(tied):
                table.set_mark(piece, "tie", place)
        order += (piece.id for piece in tied)
    table.settle()
    return order


def _standing(piece: Piece) -> tuple[int, int]:
    return number(piece.marks, "initiative"), character.quickness(piece.sheet)


def _roll(rules: HouseRules, piece: Piece, dice: Dice, extra: tuple[Modifier, ...]) -> Roll:
    if rules.three_dice_in_combat:
        notation, thrown = "1o3d10", throw_target_die(10, "middle", dice, explodes=False)
    else:
        notation, thrown = "1d10", (Die(10, dice.draw(1, 10)),)
    modifiers = (*(Modifier(text(f"ryf.{a}"), number(piece.sheet, a)) for a in ("dexterity", "perception")), *extra)
    return Roll(notation, kept_total(thrown) + sum_of(modifiers), thrown, modifiers, text("ryf.initiative"))
