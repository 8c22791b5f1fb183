"""The one roll that checks, attacks and first aid are all made with."""

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import Dice, Die, Modifier, Roll
from engine.dice.results import sum_of
from engine.dice.rolling import MAX_EXTRA_DICE, kept_total, throw_target_die
from engine.dice.tree import Rank
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.rounds.turns import effect_modifiers
from engine.systems.ryf import character
from engine.systems.ryf.house_rules import HouseRules, Skill
from engine.values import Values, flag, number
from engine.words import Text, text

CRITICAL_ABOVE = 30
_NOTATION = {"low": "1o3d10l", "middle": "1o3d10", "high": "1o3d10h"}


class Test(Struct, frozen=True):
    """What is to be rolled. It is an attribute roll when it has no skill and is not opposed."""

    attribute: str
    skill: Skill | None = None
    difficulty: int | None = None
    modifiers: tuple[Modifier, ...] = ()
    spends_token: bool = False
    opposed: bool = False
    single_die: bool = False

    @property
    def open_ended(self) -> bool:
        """Whether the die can explode, and the roll be a critical or a fumble."""
        return self.skill is not None or self.opposed


def rank_for(sheet: Values, test: Test) -> Rank:
    """Return which of the three dice counts, once the shifts up and down have cancelled out."""
    net = sum(step for step, _ in die_shifts(sheet, test))
    if net == 0:
        return "middle"
    return "high" if net > 0 else "low"


def modifiers_for(sheet: Values, test: Test) -> tuple[Modifier, ...]:
    attribute = Modifier(text(f"ryf.{test.attribute}"), number(sheet, test.attribute))
    skill = (Modifier(test.skill.name, character.level(sheet, test.skill.key)),) if test.skill else ()
    return (attribute, *skill, *test.modifiers)


def roll_test(sheet: Values, test: Test, dice: Dice, extra: tuple[Modifier, ...] = ()) -> Roll:
    """Roll a test. A kept 1 is a fumble if a second die shows 1 too."""
    rank = rank_for(sheet, test)
    open_ended, single = test.open_ended, test.single_die and rank == "middle"
    thrown = _exploding_d10(dice) if single else throw_target_die(10, rank, dice, explodes=open_ended)

    modifiers = (*modifiers_for(sheet, test), *extra)
    total = kept_total(thrown) + sum_of(modifiers)

    fumble = False
    if open_ended and kept_total(thrown) == 1:
        thrown += (Die(10, dice.draw(1, 10), kept=False),)
        fumble = thrown[-1].face == 1
    success = None if test.difficulty is None else total >= test.difficulty
    if fumble:
        success = False
    return Roll(
        "1d10" if single else _NOTATION[rank],
        total,
        thrown,
        modifiers,
        test.skill.name if test.skill else modifiers[0].label,
        test.difficulty,
        success,
        critical=open_ended and total > CRITICAL_ABOVE and success is not False,
        fumble=fumble,
        notes=tuple(reason for _, reason in die_shifts(sheet, test)),
    )


def die_shifts(sheet: Values, test: Test) -> list[tuple[int, Text]]:
    """List what moves the counted die up (+1) or down (-1), each with its reason."""
    skill = test.skill
    causes = (
        (+1, "specialised", skill is not None and flag(sheet, f"mark_{skill.key}")),
        (+1, "token", test.spends_token and flag(sheet, "token")),
        (-1, "untrained", skill is not None and character.level(sheet, skill.key) == 0),
        (-1, "wounded", character.is_badly_wounded(sheet)),
        (-1, "token-price", flag(sheet, "token") and flag(sheet, "token_owed")),
    )
    return [(step, text(f"ryf.shift-{name}")) for step, name, applies in causes if applies]


def token_changes(rules: HouseRules, sheet: Values, test: Test) -> Values:
    """Return what a roll changes on the sheet.

    A spent token is gone. Under the option, getting it back is paid for on the next roll.
    """
    if not flag(sheet, "token"):
        return {}
    after: Values = {"token": not test.spends_token, "token_owed": test.spends_token and rules.token_has_a_price}
    return {key: value for key, value in after.items() if value != flag(sheet, key)}


def roll_at_table(rules: HouseRules, table: Table, piece: Piece, test: Test, against: Piece | None = None) -> Roll:
    """Roll a test in a round, with the piece's conditions, and spend its token.

    Every action's roll has the same purpose, so that declaring another action brings the same dice.
    """
    piece = table.piece(piece.id)
    test = replace(test, spends_token=test.spends_token and character.can_spend_token(piece))
    conditions = effect_modifiers(piece)
    roll = table.roll(
        piece, "action", lambda dice, extra: roll_test(piece.sheet, test, dice, conditions + extra), against=against
    )
    for key, value in token_changes(rules, piece.sheet, test).items():
        table.set_sheet(piece, key, value, text("ryf.token") if key == "token" else None)
    return roll


def _exploding_d10(dice: Dice) -> tuple[Die, ...]:
    thrown: list[Die] = []
    while not thrown or thrown[-1].exploded:
        face = dice.draw(1, 10)
        thrown.append(Die(10, face, exploded=face == 10 and len(thrown) < MAX_EXTRA_DICE))
    return tuple(thrown)
