"""Simple, extended and competition tests outside a fight."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from msgspec.structs import replace

from engine.contract.checks import Attempt, Check, Checked, CheckRules, Difficulty, Progress
from engine.contract.odds import Odds
from engine.contract.system import Calculation
from engine.dice import Dice, Expression, Modifier, Roll, RoundDice, Term
from engine.dice.tree import with_penalty_dice
from engine.fields import Field
from engine.rounds.state import State
from engine.systems.d6.abilities import ABILITY_OF, SPECIALTIES, bonus_dice, rank, skill_name
from engine.systems.d6.odds import odds_of
from engine.systems.d6.rolls import LIGHT_FIELD, Shift, Test, condition_shifts, injury_modifiers, roll_test
from engine.systems.d6.scars import scar_modifiers
from engine.values import Values, number, word
from engine.words import text

_GRADES = ("automatic", "easy", "routine", "challenging", "formidable", "hard", "very-hard", "heroic")
LADDER = tuple(Difficulty(text(f"d6.{grade}"), 3 * step) for step, grade in enumerate(_GRADES))
_EXTRA_DICE = ("test_dice", "bonus_dice", "penalty_dice")
_CHECKS = tuple(Check(skill, skill_name(skill), skill_name(ability), LADDER) for skill, ability in ABILITY_OF.items())
MAX_TRIES = 100


class D6Checks(CheckRules):
    def checks(self) -> tuple[Check, ...]:
        return _CHECKS

    def terms(self, sheet: Values) -> tuple[Term, ...]:
        return tuple(
            Term(skill_name(skill), rank(sheet, skill), skill)
            if skill in SPECIALTIES
            else Term(skill_name(skill), bonus_dice(sheet, skill), skill, _short_names()[skill])
            for skill in ABILITY_OF
        )

    def fields(self) -> tuple[Field, ...]:
        extra = (Field(k, text(f"d6.{k}"), minimum=0, maximum=10, editor="gm", rule="d6.pool") for k in _EXTRA_DICE)
        return (*extra, replace(LIGHT_FIELD, editor="gm"))

    def penalties(self, sheet: Values) -> tuple[Modifier, ...]:
        return (*injury_modifiers(sheet), *scar_modifiers(sheet, ability=""))

    def hindered(self, sheet: Values, expression: Expression) -> Expression:
        shifts = condition_shifts(sheet)
        tree = with_penalty_dice(expression.tree, sum(shift.penalty for shift in shifts))
        if tree == expression.tree:
            return expression
        return replace(expression, tree=tree, notes=tuple(shift.note() for shift in shifts))

    def roll(self, sheet: Values, attempt: Attempt, dice: Dice) -> Checked:
        return Checked(roll_test(sheet, _test(attempt), dice))

    def odds(self, sheet: Values, attempt: Attempt) -> Odds:
        return odds_of(sheet, _test(attempt))


def _test(attempt: Attempt) -> Test:
    test, bonus, penalty = (number(attempt.parameters, key) for key in _EXTRA_DICE)
    shift = Shift(text("d6.circumstances"), test=test, bonus=bonus, penalty=penalty)
    light = word(attempt.parameters, LIGHT_FIELD.key, "bright")
    return Test(attempt.check, attempt.difficulty, attempt.modifiers, shifts=(shift,), light=light)


@cache
def _short_names() -> Mapping[str, tuple[str, ...]]:
    """Return the names that each specialty can be typed by without its ability: those that no other shares."""
    names = {skill: sorted({text(f"d6.{skill}").en, text(f"d6.{skill}").es}) for skill in ABILITY_OF}
    uses = Counter(name for pair in names.values() for name in pair)
    return {skill: tuple(name for name in pair if uses[name] == 1) for skill, pair in names.items()}


def _extended(state: State, given: Values, dice: RoundDice) -> Values:
    """Play an extended test: `actor` rolls `check` against `difficulty` until it is settled, or for so many `rolls`."""
    actor, skill = state.find(word(given, "actor")), word(given, "check")
    if actor is None or skill not in ABILITY_OF:
        return {}
    needed, tries = number(given, "needed", 1), number(given, "tries") or None
    rolls: list[Roll] = []
    most = min(MAX_TRIES, number(given, "rolls", MAX_TRIES))
    while (progress := Progress.of(rolls, needed, tries)).outcome is None and len(rolls) < most:
        source = dice.at(f"{actor.id}/{actor.id}/test/{len(rolls) + 1}")
        rolls.append(roll_test(actor.sheet, Test(skill, number(given, "difficulty")), source))
    return {"successes": progress.successes, "used": progress.used, "outcome": progress.outcome or ""}


CALCULATIONS: Mapping[str, Calculation] = {"extended": _extended}
