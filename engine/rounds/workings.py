"""The arithmetic between a roll and what it does, kept as data so that each reader gets the part that they may see."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.rounds.audience import EVERYONE, Audience, Onlooker
from engine.words import Text, message, text

# "hidden" stands for terms that were withheld from a reader.
Operation = Literal["plus", "minus", "times", "percent", "at_least", "at_most", "hidden"]
_SIGNS = {"plus": "+", "minus": "−", "times": "×", "percent": "×"}


class Term(Struct, frozen=True, omit_defaults=True):
    """One named step of a sum. A `carried` value is a roll's total or a result from further up.

    `audience` is for a value that is someone else's. Without one, the term is seen by whoever sees the result.
    """

    operation: Operation
    value: int
    label: Text
    carried: bool = False
    audience: Audience | None = None

    def applied_to(self, total: int) -> int:
        match self.operation:
            case "plus":
                return total + self.value
            case "minus":
                return total - self.value
            case "times":
                return total * self.value
            case "percent":
                return total * self.value // 100
            case "at_least":
                return max(total, self.value)
            case "at_most":
                return min(total, self.value)
        return total

    def say(self, language: str | None) -> str:
        unit = " %" if self.operation == "percent" else ""
        return f"{_figure(self.value)}{unit} ({self.label.say(language)})"


_HIDDEN = Term("hidden", 0, Text("", ""))


class Sum(Struct, frozen=True):
    """A calculation in the making, worked from left to right. Each method returns a longer one."""

    terms: tuple[Term, ...]
    total: int

    @classmethod
    def of(cls, value: int, label: Text, *, carried: bool = False, audience: Audience | None = None) -> "Sum":
        return cls((Term("plus", value, label, carried, audience),), value)

    def plus(self, value: int, label: Text, *, carried: bool = False, audience: Audience | None = None) -> "Sum":
        return self._then(Term("plus", value, label, carried, audience))

    def minus(self, value: int, label: Text, *, carried: bool = False, audience: Audience | None = None) -> "Sum":
        return self._then(Term("minus", value, label, carried, audience))

    def times(self, value: int, label: Text) -> "Sum":
        return self if value == 1 else self._then(Term("times", value, label))

    def percent(self, value: int, label: Text) -> "Sum":
        """Take a percentage, rounded down."""
        return self if value == 100 else self._then(Term("percent", value, label))

    def at_least(self, value: int, label: Text | None = None) -> "Sum":
        return self._limited(Term("at_least", value, label or text("working.least")))

    def at_most(self, value: int, label: Text | None = None) -> "Sum":
        return self._limited(Term("at_most", value, label or text("working.most")))

    def _limited(self, limit: Term) -> "Sum":
        """Add a limit if it makes a difference.

        In a sum with someone else's figures, one that is only just met is added too: its absence would give them away.
        """
        last = self.terms[-1]
        if last.operation in ("at_least", "at_most") and last.value == limit.value == self.total:
            return self
        just_met = self.total == limit.value and any(term.audience is not None for term in self.terms)
        return self._then(limit) if just_met or limit.applied_to(self.total) != self.total else self

    def _then(self, term: Term) -> "Sum":
        return Sum((*self.terms, term), term.applied_to(self.total))


class Working(Struct, frozen=True, omit_defaults=True):
    """A finished sum. `audience` may see its result, which is None in the copy of a reader who may not."""

    label: Text
    terms: Annotated[tuple[Term, ...], Meta(min_length=1)]
    result: int | None
    audience: Audience = EVERYONE

    @property
    def is_whole(self) -> bool:
        return all(term.operation != "hidden" for term in self.terms)

    def seen_by(self, onlooker: Onlooker) -> "Working | None":
        """Return as much as one reader may know.

        Someone who knows only the figure that it starts from gets that alone, and no hint of how many steps follow.
        """
        seen = [onlooker.sees(self.audience if term.audience is None else term.audience) for term in self.terms]
        plain = [Term(term.operation, term.value, term.label, term.carried) for term in self.terms]
        if not onlooker.sees(self.audience):
            return Working(self.label, (plain[0], _HIDDEN), None) if seen[0] else None
        # Additions can be undone, so whoever knows them and the result knows where they started.
        if all(seen[1:]) and all(term.operation in ("plus", "minus") for term in plain):
            seen[0] = True
        terms: list[Term] = []
        for term, is_seen in zip(plain, seen, strict=True):
            if is_seen:
                terms.append(term)
            elif terms[-1:] != [_HIDDEN]:
                terms.append(_HIDDEN)
        return Working(self.label, tuple(terms), self.result)

    def say(self, language: str | None) -> str:
        """Write it on one line, such as "Damage: 20 (blow) − 1 (Constitution) = 19"."""
        parts = self._in_full(language) if self.is_whole else self._in_part(language)
        return f"{self.label.say(language)}: {''.join(parts)}"

    def _in_full(self, language: str | None) -> Iterator[str]:
        """Yield the pieces of a sum that is true as written: a subtotal comes before any step that needs one."""
        first, *rest = self.terms
        yield first.say(language)
        total, last = first.value, ""
        for term in rest:
            after = term.applied_to(total)
            if term.operation in _SIGNS:
                multiplies_a_sum = last in ("plus", "minus") and term.operation in ("times", "percent")
                if multiplies_a_sum or last == "percent":
                    yield f" = {_figure(total)}; {_figure(total)}"
                elif last in ("at_least", "at_most"):
                    yield f"; {_figure(total)}"
                yield f" {_SIGNS[term.operation]} {term.say(language)}"
                if term.operation == "percent" and total * term.value % 100:
                    yield text("working.rounded-down").say(language)
            elif after != total:
                if last in _SIGNS:
                    yield f" = {_figure(total)}"
                phrase = "working.raised" if after > total else "working.lowered"
                yield message(phrase, limit=term.say(language)).say(language)
            else:
                continue
            total, last = after, term.operation
        if last in _SIGNS:
            yield f" = {_figure(total)}"

    def _in_part(self, language: str | None) -> Iterator[str]:
        """Yield the pieces of a sum with gaps in it, which is told in words and has no equals sign."""
        first, *rest = self.terms
        yield text("working.hidden-start").say(language) if first.operation == "hidden" else first.say(language)
        for term in rest:
            if term.operation in _SIGNS:
                yield f" {_SIGNS[term.operation]} {term.say(language)}"
            else:
                yield message(f"working.then-{term.operation}", limit=term.say(language)).say(language)
        if self.result is not None:
            yield message("working.comes-to", result=_figure(self.result)).say(language)


def _figure(value: int) -> str:
    return str(value).replace("-", "−")
