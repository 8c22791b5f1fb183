"""Skill, attribute and versus rolls outside a fight."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.contract.checks import Attempt, Check, Checked, CheckRules, Difficulty
from engine.contract.odds import Odds
from engine.dice import Dice, Term
from engine.fields import Choice, Field, Problem, choices, problem
from engine.systems.ryf import character
from engine.systems.ryf.house_rules import ATTRIBUTES, HouseRules
from engine.systems.ryf.odds import odds_of
from engine.systems.ryf.rolls import Test, roll_test, token_changes
from engine.values import Values, flag, number, word
from engine.words import text

_GRADES = ("easy", "medium", "hard", "very-hard", "impossible")


def _ladder(*values: int) -> tuple[Difficulty, ...]:
    return tuple(Difficulty(text(f"ryf.{grade}"), value) for grade, value in zip(_GRADES, values, strict=True))


SKILL_LADDER = _ladder(10, 15, 20, 25, 30)
ATTRIBUTE_LADDER = _ladder(9, 12, 15, 18, 21)
SPEND_TOKEN = Field("token", text("ryf.spend-token"), "flag", rule="ryf.die-shift")


class RyfChecks(CheckRules):
    def __init__(self, rules: HouseRules) -> None:
        self.rules = rules

    def checks(self) -> tuple[Check, ...]:
        return (
            *(Check(f"skill_{s.key}", s.name, text("ryf.skills"), SKILL_LADDER) for s in self.rules.skills.values()),
            *(Check(key, text(f"ryf.{key}"), text("ryf.attributes"), ATTRIBUTE_LADDER) for key in ATTRIBUTES),
        )

    def terms(self, sheet: Values) -> tuple[Term, ...]:
        skills = (
            Term(skill.name, character.level(sheet, key), f"skill_{key}", tuple(skill.name.es.split("/")))
            for key, skill in self.rules.skills.items()
        )
        return (*(Term(text(f"ryf.{key}"), number(sheet, key), key) for key in ATTRIBUTES), *skills)

    def fields(self) -> tuple[Field, ...]:
        attributes = (Choice("", text("ryf.usual-attribute")), *choices("ryf.", *ATTRIBUTES))
        swap = Field("attribute", text("ryf.attribute"), "choice", choices=attributes, editor="gm", rule="ryf.skills")
        return (replace(swap, applies_to="skill_"), SPEND_TOKEN)

    def offered(self, sheet: Values, attempt: Attempt) -> tuple[Field, ...]:
        return tuple(field for field in super().offered(sheet, attempt) if field != SPEND_TOKEN or flag(sheet, "token"))

    def refusals(self, sheet: Values, attempt: Attempt) -> Iterable[Problem]:
        if flag(attempt.parameters, "token") and not flag(sheet, "token"):
            yield problem("token", "ryf.die-shift", "ryf.no-token")

    def roll(self, sheet: Values, attempt: Attempt, dice: Dice) -> Checked:
        test = self._test(attempt)
        return Checked(roll_test(sheet, test, dice), token_changes(self.rules, sheet, test))

    def odds(self, sheet: Values, attempt: Attempt) -> Odds:
        return odds_of(sheet, self._test(attempt))

    def _test(self, attempt: Attempt) -> Test:
        skill = None if attempt.check in ATTRIBUTES else self.rules.skills[attempt.check.removeprefix("skill_")]
        attribute = word(attempt.parameters, "attribute", skill.attribute) if skill else attempt.check
        token = flag(attempt.parameters, "token")
        return Test(
            attribute, skill, attempt.difficulty, attempt.modifiers, spends_token=token, opposed=attempt.opposed
        )
