"""Who goes first. Each combatant rolls once, in the round they join."""

from functools import partial

from engine.dice import Dice, Die, Modifier, Roll
from engine.dice.results import sum_of
from engine.dice.rolling import kept_total, throw_target_die
from engine.rounds.lasting_order import lasting_order
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.systems.ryf import character
from engine.systems.ryf.house_rules import HouseRules
from engine.values import number
from engine.words import text


def turn_order(rules: HouseRules, table: Table, fighting: list[str]) -> list[str]:
    return lasting_order(
        table,
        fighting,
        lambda piece: table.roll(piece, "initiative", partial(_roll, rules, piece)),
        rule="ryf.initiative",
        phrase="ryf.rolls-initiative",
        roll_off_sides=10,
        tie_breakers=lambda piece: (character.quickness(piece.sheet),),
    )


def _roll(rules: HouseRules, piece: Piece, dice: Dice, extra: tuple[Modifier, ...]) -> Roll:
    if rules.three_dice_in_combat:
        notation, thrown = "1o3d10", throw_target_die(10, "middle", dice, explodes=False)
    else:
        notation, thrown = "1d10", (Die(10, dice.draw(1, 10)),)
    modifiers = (*(Modifier(text(f"ryf.{a}"), number(piece.sheet, a)) for a in ("dexterity", "perception")), *extra)
    return Roll(notation, kept_total(thrown) + sum_of(modifiers), thrown, modifiers, text("ryf.initiative"))
