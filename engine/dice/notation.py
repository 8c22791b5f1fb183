"""Reads what people type. Whatever is not understood is an error that points at the place."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import tree
from engine.dice.errors import DiceError
from engine.dice.tree import Expression, Handful, Node, Number, Pool, Product, Quotient, Sum, TargetDie
from engine.words import Text, fold

MAX_CHARACTERS = 500
MAX_DICE = 1_000
MAX_SIDES = 10_000
MAX_DEPTH = 20
MAX_RESULT = 10**12

_SIGNS = str.maketrans(dict.fromkeys("−‐‑‒–—―", "-") | dict.fromkeys("\u00a0\u2007\u2009\u202f\t", " ") | {"×": "*"})
_END = r"(?![^\W_x])"  # A term ends where no letter or digit follows; an x may, to multiply.
_TARGET_DIE = re.compile(rf"1 *o *3d([0-9]+)([hl]?){_END}")
_KEEP_POOL = re.compile(rf"([0-9]+)g([0-9]+){_END}")
_HANDFUL = re.compile(r"([0-9]*)d([0-9]+|%|f)")
_POOL_PART = re.compile(r"([0-9]+)([db])(?![\w%])")
_NUMBER = re.compile(r"[0-9]+")
_SELECT = re.compile(r" *(kh|kl|km|dh|dl|k)([0-9]+)|(kh|kl|km|dh|dl)")
_REROLL = re.compile(r" *(ro|r)(<=|>=|<|>|=)?([0-9]+)")
_SUCCESSES = re.compile(r" *(<=|>=|<|>|=) *([0-9]+)")
_TIMES = re.compile(r"\*|x(?= *[0-9(])")
_DIFFICULTY = re.compile(r"(?:vs\.?|cd|dc) *(-?[0-9]{1,9})(?!\w)")
_LAST_DIFFICULTY = re.compile(rf" {_DIFFICULTY.pattern} *$")
_ARITHMETIC = re.compile(r"[+*] *(?:[0-9]|d[0-9])| - *[0-9]|^(?:vs\.?|cd|dc|x)$|\b(?:vs\.?|cd|dc) *[0-9]")
_WORDS = re.compile(r"[^\W\d_][\w /'’]*")
_RANKS: dict[str, tree.Rank] = {"": "middle", "h": "high", "l": "low"}


class Term(Struct, frozen=True):
    """A name that expressions may use: its value in a sum, and the check it stands for when alone."""

    label: Text
    value: int
    check: str = ""
    aliases: tuple[str, ...] = ()


def parse(written: str, terms: Sequence[Term] = (), *, needs_dice: bool = True) -> Expression:
    """Read an expression, or raise `DiceError`. Nothing that parses can fail when rolled."""
    if len(written) > MAX_CHARACTERS:
        raise DiceError("too-long", MAX_CHARACTERS, limit=MAX_CHARACTERS)
    return _Parser(written, terms).expression(needs_dice) if terms else _parse_without_sheet(written, needs_dice)


@lru_cache(maxsize=1024)
def _parse_without_sheet(written: str, needs_dice: bool) -> Expression:
    return _Parser(written, ()).expression(needs_dice)


def _faces(comparison: str, value: int) -> range:
    """Return the faces that meet a comparison, such as ">=" 5."""
    return {
        "<": range(-1, value),
        "<=": range(-1, value + 1),
        ">": range(value + 1, MAX_SIDES + 1),
        ">=": range(value, MAX_SIDES + 1),
    }.get(comparison, range(value, value + 1))


class _Parser:
    """A recursive-descent parser.

    `text` is `written` without case or accents, character for character, and `at` is the position reached in both.
    """

    def __init__(self, written: str, terms: Sequence[Term]) -> None:
        self.written = unicodedata.normalize("NFC", written).rstrip()
        self.text = fold(self.written.translate(_SIGNS))
        self.names = {
            name: term for term in reversed(terms) for name in (term.label.en, term.label.es, *term.aliases) if name
        }
        self.at = self.depth = self.dice = 0
        self.used: list[Term] = []

    def expression(self, needs_dice: bool) -> Expression:
        if not self.text.strip():
            raise DiceError("empty", 0)
        node = self.sum()
        notation = self.written[: self.at].strip()
        target, label = self.ending()
        if tree.magnitude(node) > MAX_RESULT:
            raise DiceError("too-big", 0)
        if needs_dice and tree.constant(node) is None:
            return Expression(notation, node, target, label, uses_sheet=bool(self.used))
        return self.without_dice(Expression(notation, node, target, label), needs_dice)

    def without_dice(self, expression: Expression, needs_dice: bool) -> Expression:
        """Finish where dice are not needed or are missing. A name alone, or with modifiers, is a sheet check."""
        if not needs_dice:
            return replace(expression, uses_sheet=bool(self.used))
        node = expression.tree
        parts = node.terms if isinstance(node, Sum) else ((1, node),)
        if len(self.used) == 1 and (term := self.used[0]).check and (1, Number(term.value, term.label)) in parts:
            modifier = (tree.constant(node) or 0) - term.value
            return replace(expression, tree=Number(modifier), check=term.check, uses_sheet=True)
        raise DiceError("no-dice", 0)

    def ending(self) -> tuple[int | None, str | None]:
        """Read what follows the dice: a difficulty and a label, either of which may be missing."""
        self.skip_spaces()
        target = int(found[1]) if (found := self.take(_DIFFICULTY)) else None
        self.skip_spaces()
        rest, end = self.text[self.at :], len(self.text)
        if not rest:
            return target, None
        if rest[0] == "#":
            return target, self.written[self.at + 1 :].strip() or None
        if not rest[0].isalpha() or self.text[self.at - 1] != " ":
            raise self.unexpected()
        if target is None and (found := _LAST_DIFFICULTY.search(self.text, self.at)):
            target, end = int(found[1]), found.start()
        if found := _ARITHMETIC.search(self.text[self.at : end]):
            raise DiceError("sum-in-label", self.at + found.start(), label=self.written[self.at : end])
        return target, self.written[self.at : end].strip()

    def sum(self) -> Node:
        """Read terms joined by + and -. The parts of a pool (`4D+1B-1D`) are gathered into one term."""
        terms: list[tuple[int, Node]] = []
        pool: dict[str, int] = {}
        pool_at = start = self.at
        while True:
            self.skip_spaces()
            sign = self.text[self.at : self.at + 1]
            if sign in ("+", "-"):
                self.at += 1
                self.skip_spaces()
            elif (terms or pool) and not re.match(r"\( *[+-]", self.text[self.at :]):
                break
            if part := self.take(_POOL_PART):
                pool_at = pool_at if pool else len(terms)
                amount = int(part[1])
                if part[2] == "d":
                    kind = "penalty" if sign == "-" else "test"
                else:
                    kind = "bonus"
                    amount = -amount if sign == "-" else amount
                pool[kind] = pool.get(kind, 0) + amount
            else:
                terms.append((-1 if sign == "-" else 1, self.product()))
        if pool:
            terms.insert(pool_at, (1, self.pool(Pool(**{"test": 0, **pool}), start)))
        return terms[0][1] if len(terms) == 1 and terms[0][0] == 1 else Sum(tuple(terms))

    def product(self) -> Node:
        node = self.atom()
        while True:
            self.skip_spaces()
            start = self.at
            if self.take(_TIMES):
                node = Product(node, self.atom())
            elif self.text.startswith("/", self.at):
                self.at += 1
                divisor = tree.constant(self.atom())
                if not divisor:
                    raise DiceError("dice-in-divisor" if divisor is None else "division-by-zero", start)
                node = Quotient(node, divisor)
            else:
                return node

    def atom(self) -> Node:
        """Read a bracket, a name, some dice or a number."""
        self.skip_spaces()
        start = self.at
        if self.text.startswith("(", start):
            return self.brackets()
        if term := self.name():
            self.used.append(term)
            return Number(term.value, term.label)
        if found := self.take(_TARGET_DIE):
            sides = int(found[1])
            self.count_dice(3, sides, start)
            if sides == 1:
                raise DiceError("endless-explosion", start)
            return TargetDie(sides, _RANKS[found[2]])
        if found := self.take(_KEEP_POOL):
            if int(found[2]) > int(found[1]):
                raise DiceError("keeps-too-many", start, count=int(found[1]))
            return self.pool(Pool(int(found[2]), int(found[1]) - int(found[2])), start)
        if found := self.take(_HANDFUL):
            return self.handful(found)
        if found := self.take(_NUMBER):
            return Number(int(found[0]))
        raise self.unknown_name() if _WORDS.match(self.text, start) else self.unexpected()

    def brackets(self) -> Node:
        start = self.at
        self.at, self.depth = start + 1, self.depth + 1
        if self.depth > MAX_DEPTH:
            raise DiceError("too-deep", start, limit=MAX_DEPTH)
        node = self.sum()
        if not self.text.startswith(")", self.at):
            raise DiceError("unclosed-bracket", start)
        self.at, self.depth = self.at + 1, self.depth - 1
        return node

    def handful(self, found: re.Match[str]) -> Handful:
        """Read what follows `NdM`: explosions, keeping or dropping, rerolls and counting successes."""
        low, high = {"%": (1, 100), "f": (-1, 1)}.get(found[2]) or (1, int(found[2]))
        dice = Handful(int(found[1] or 1), low, high)
        self.count_dice(dice.count, high, found.start())
        while True:
            start = self.at
            if not dice.explodes and self.text.startswith("!", start):
                if low == high:
                    raise DiceError("endless-explosion", start)
                self.at, dice = start + 1, replace(dice, explodes=True)
            elif not dice.select and (more := self.take(_SELECT)):
                selector, amount = more[1] or more[3], int(more[2] or 1)
                if amount > dice.count:
                    raise DiceError("keeps-too-many", start, count=dice.count)
                dice = replace(dice, select=(cast(tree.Selector, "kh" if selector == "k" else selector), amount))
            elif more := self.take(_REROLL):
                dice = self.rerolling(dice, more)
            elif dice.successes is None and (more := self.take(_SUCCESSES)):
                dice = replace(dice, successes=_faces(more[1], int(more[2])))
            else:
                return dice

    def rerolling(self, dice: Handful, found: re.Match[str]) -> Handful:
        """Add a reroll to the dice, unless it would leave no face standing."""
        faces = _faces(found[2], int(found[3]))
        again = (*(dice.reroll_once if found[1] == "ro" else dice.reroll), faces)
        spared = dice.low
        for span in sorted(again, key=lambda span: span.start):
            spared = span.stop if spared in span else spared
        if spared > dice.high:
            raise DiceError("endless-reroll", found.start())
        return replace(dice, reroll_once=again) if found[1] == "ro" else replace(dice, reroll=again)

    def pool(self, pool: Pool, start: int) -> Pool:
        if pool.test < 1 or pool.bonus < 0:
            raise DiceError("pool-without-test-dice", start)
        self.count_dice(pool.test + pool.bonus, 6, start)
        return pool

    def count_dice(self, dice: int, sides: int, start: int) -> None:
        """Add dice to the expression's running count, and refuse any past the limits."""
        self.dice += dice
        if dice < 1 or sides < 1:
            raise DiceError("zero", start)
        if self.dice > MAX_DICE:
            raise DiceError("too-many-dice", start, limit=MAX_DICE)
        if sides > MAX_SIDES:
            raise DiceError("too-many-sides", start, limit=MAX_SIDES)

    def name(self) -> Term | None:
        """Read the longest of the sheet's names that starts here, if any does."""
        if not self.text[self.at : self.at + 1].isalpha():
            return None
        for name in sorted(self.names, key=len, reverse=True):
            end = self.at + len(name)
            if self.text[self.at : end] == fold(name) and not self.text[end : end + 1].isalnum():
                self.at = end
                return self.names[name]
        return None

    def unknown_name(self) -> DiceError:
        words = cast(re.Match[str], _WORDS.match(self.text, self.at))[0]
        typed = self.written[self.at : self.at + len(re.split(r" (?:vs|cd|dc)\b", words)[0].rstrip())]
        known = {fold(name): name for name in self.names}
        for attempt in (typed, typed.split()[0]):
            if nearest := difflib.get_close_matches(fold(attempt), known, n=1, cutoff=0.5):
                return DiceError("unknown-name-near", self.at, name=attempt, nearest=known[nearest[0]])
        return DiceError("unknown-name" if known else "name-without-sheet", self.at, name=typed)

    def unexpected(self) -> DiceError:
        rest = self.written[self.at :]
        return DiceError("unexpected", self.at, text=rest[:20]) if rest else DiceError("unfinished", self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Match a pattern here, and move past it if it matches."""
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def skip_spaces(self) -> None:
        while self.text.startswith(" ", self.at):
            self.at += 1
