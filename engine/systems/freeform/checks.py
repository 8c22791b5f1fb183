"""The design's named rolls are this system's checks."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine import dice as rolling
from engine.contract.checks import Attempt, Check, Checked, CheckRules
from engine.contract.odds import Odds, expression_odds
from engine.dice import Dice, DiceError, Expression, Term
from engine.dice.results import sum_of
from engine.dice.tree import Sum, constant
from engine.fields import Problem, problem
from engine.systems.freeform.design import Design, group_of
from engine.values import Values, row_name
from engine.words import text


def flat_part(expression: Expression) -> int:
    """Return what an expression adds to its dice."""
    node = expression.tree
    return sum(sign * (constant(term) or 0) for sign, term in node.terms) if isinstance(node, Sum) else 0


class FreeformChecks(CheckRules):
    def __init__(self, design: Design) -> None:
        self.design = design

    def checks(self) -> tuple[Check, ...]:
        placed = ((key, row, group_of(self.design.house_rules, row)) for key, row in self.design.rolls.items())
        return tuple(
            Check(key, row_name(row), row_name(group) if group else text("freeform.rolls"))
            for key, row, group in placed
        )

    def terms(self, sheet: Values) -> tuple[Term, ...]:
        """List the sheet's values and rolls. A roll's name is that roll when alone, and its flat part in a sum."""
        values, terms = self.design.work_out(sheet).values, list(self.design.terms(sheet))
        for key in [key for key in self.design.rolls if all(term.check != key for term in terms)]:
            try:
                added = flat_part(self.design.formulas[key].on(values))
            except DiceError:
                continue
            terms.append(Term(row_name(self.design.rolls[key]), added, key))
        return tuple(terms)

    def expression(self, sheet: Values, key: str) -> Expression:
        """Return a named roll with this sheet's values. Raises `DiceError` if it cannot be made with them."""
        return self.design.formulas[key].on(self.design.work_out(sheet).values)

    def refusals(self, sheet: Values, attempt: Attempt) -> Iterator[Problem]:
        try:
            self.expression(sheet, attempt.check)
        except DiceError as error:
            name = row_name(self.design.rolls[attempt.check])
            yield problem("check", "freeform.formulas", "field.bad-dice", name=name, reason=error.message.as_text())

    def roll(self, sheet: Values, attempt: Attempt, dice: Dice) -> Checked:
        name = row_name(self.design.rolls[attempt.check])
        return Checked(rolling.roll(self._attempted(sheet, attempt), dice, attempt.modifiers, name))

    def odds(self, sheet: Values, attempt: Attempt) -> Odds:
        name = row_name(self.design.rolls[attempt.check])
        return expression_odds(self._attempted(sheet, attempt), sum_of(attempt.modifiers), name)

    def _attempted(self, sheet: Values, attempt: Attempt) -> Expression:
        expression = self.expression(sheet, attempt.check)
        return expression if attempt.difficulty is None else replace(expression, target=attempt.difficulty)
