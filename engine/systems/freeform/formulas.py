"""Formulas are dice expressions over the names on a sheet. Only the dice parser ever reads them."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from engine.dice import DiceError, Expression, Term, parse
from engine.dice.tree import constant
from engine.fields import NUMBER_LIMIT
from engine.words import Text, fold

DiceUse = Literal["needed", "allowed", "barred"]


class FormulaError(ValueError):
    def __init__(self, phrase: str, reason: Text) -> None:
        super().__init__(phrase)
        self.phrase, self.reason = phrase, reason


class Formula(Struct, frozen=True):
    """`uses` holds the names in it, by sheet key."""

    written: str
    uses: dict[str, Text]

    @classmethod
    def read(cls, written: str, names: Mapping[str, Text], dice: DiceUse) -> "Formula":
        """Raises `FormulaError` for one that would work on no sheet."""
        terms, expression = _try_out(written, names, dice)
        if expression.label or (dice != "needed" and expression.target is not None):
            raise FormulaError("freeform.left-over", Text.plain(written[len(expression.notation) :].strip()))
        if dice == "barred" and constant(expression.tree) is None:
            raise FormulaError("freeform.no-dice-here", Text.plain(written))
        letters = _letters(written)
        likely = {k: t for k, t in terms.items() if _letters(t.label.en) in letters or _letters(t.label.es) in letters}
        # The parser does not list the names that it met, so take each away and see whether it is missed.
        whole = _reading(written, likely, "")
        return cls(written, {key: names[key] for key in likely if _reading(written, likely, key) != whole})

    def on(self, values: Mapping[str, int]) -> Expression:
        """Raises `DiceError` where this sheet's values make it divide by zero or grow too large."""
        return parse(self.written, [Term(name, values[key]) for key, name in self.uses.items()], needs_dice=False)

    def value(self, values: Mapping[str, int]) -> int | None:
        try:
            return max(-NUMBER_LIMIT, min(constant(self.on(values).tree) or 0, NUMBER_LIMIT))
        except DiceError:
            return None


def _try_out(written: str, names: Mapping[str, Text], dice: DiceUse) -> tuple[dict[str, Term], Expression]:
    """Several sets of stand-in values are tried, since any one of them might happen to divide by zero."""
    errors = []
    for base, step in ((7, 1), (1, 0), (1009, 101)):
        terms = {key: Term(name, base + step * index) for index, (key, name) in enumerate(names.items())}
        try:
            return terms, parse(written, list(terms.values()), needs_dice=dice == "needed")
        except DiceError as error:
            errors.append(error)
    raise FormulaError("field.bad-dice", errors[0].message.as_text())


def _reading(written: str, terms: Mapping[str, Term], without: str) -> Expression | None:
    try:
        return parse(written, [term for key, term in terms.items() if key != without], needs_dice=False)
    except DiceError:
        return None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))
