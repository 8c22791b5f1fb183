"""What the rules read off a sheet."""

from engine.contract.sheets import Bar, Vitals, state_in_words
from engine.contract.tactics import Resource
from engine.rounds.ranks import is_minion
from engine.rounds.state import Piece
from engine.systems.ryf.house_rules import UNARMED, HouseRules, Weapon
from engine.values import Values, flag, number, rows, word
from engine.words import text

DEAD_AT = -20
TOKEN = Resource("token", text("ryf.token"))


def level(sheet: Values, skill: str) -> int:
    return number(sheet, f"skill_{skill}")


def maximum_life(sheet: Values) -> int:
    return 4 * number(sheet, "resistance")


def life(sheet: Values) -> int:
    return number(sheet, "life")


def is_conscious(sheet: Values) -> bool:
    return life(sheet) > 0


def is_dead(sheet: Values) -> bool:
    return life(sheet) <= DEAD_AT


def is_badly_wounded(sheet: Values) -> bool:
    return life(sheet) <= number(sheet, "resistance")


def has_dropped_out(piece: Piece) -> bool:
    """Say whether the piece is a minion who is down to half life, and so out of the fight though still conscious."""
    return is_minion(piece) and 0 < 2 * life(piece.sheet) <= maximum_life(piece.sheet)


def can_spend_token(piece: Piece) -> bool:
    return flag(piece.sheet, "token") and not is_minion(piece)


def way_out_when_absent(sheet: Values) -> str:
    """Return the action that the sheet asks for in place of fighting while nobody plays it, or ""."""
    absent = word(sheet, "order_absent")
    if absent == "careful" and is_badly_wounded(sheet):
        return "flee"
    return absent if absent in ("hold", "flee") else ""


def needs_treatment(sheet: Values) -> bool:
    return not is_dead(sheet) and life(sheet) < maximum_life(sheet) and not flag(sheet, "treated_today")


def quickness(sheet: Values) -> int:
    """Return what is added to initiative, which also breaks its ties."""
    return number(sheet, "dexterity") + number(sheet, "perception")


def carried(rules: HouseRules, sheet: Values) -> list[Weapon]:
    keys = (word(row, "weapon") for row in rows(sheet, "weapons"))
    return [rules.weapons[key] for key in keys if key in rules.weapons]


def in_hand(sheet: Values, weapons: list[Weapon]) -> Weapon:
    return next((weapon for weapon in weapons if weapon.key == word(sheet, "in_hand")), UNARMED)


def defence(sheet: Values, held: Weapon) -> int:
    """Return the difficulty of hitting the character, who parries if they hold a melee weapon."""
    parry = level(sheet, "body_weapons") if held.melee and held is not UNARMED else 0
    return number(sheet, "dexterity") + 5 + max(level(sheet, "brawl"), parry)


def vitals(sheet: Values) -> Vitals:
    if not is_conscious(sheet):
        state = text("sheet.dead" if is_dead(sheet) else "sheet.unconscious")
    else:
        state = state_in_words(life(sheet), maximum_life(sheet))
    token = (text("ryf.token"),) if flag(sheet, "token") else ()
    return Vitals(state, (Bar("life", text("ryf.life"), life(sheet), maximum_life(sheet)),), token)
