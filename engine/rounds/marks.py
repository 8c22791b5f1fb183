"""Marks are what a piece, or a whole fight, remembers between rounds. Declare each once, and read it by that name.

AIMING = flag_mark("aiming")

if AIMING.of(piece):
    table.set_mark(piece, AIMING, None)
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from engine.values import Readable, Row, Values, flag, number, rows, word

T = TypeVar("T")


class Marked(Protocol):
    """A `Piece` or a `State`."""

    @property
    def marks(self) -> Values: ...


@dataclass(frozen=True)
class Mark(Generic[T]):
    """A mark's name and how to read it. `key` is the stored name, so it never changes."""

    key: str
    read: Callable[[Readable, str], T]

    def of(self, holder: Marked) -> T:
        """Return the mark's value, or its default where it is not set."""
        return self.read(holder.marks, self.key)

    def is_set(self, holder: Marked) -> bool:
        return self.key in holder.marks


def flag_mark(key: str) -> Mark[bool]:
    return Mark(key, flag)


def number_mark(key: str, default: int = 0) -> Mark[int]:
    return Mark(key, lambda marks, name: number(marks, name, default))


def word_mark(key: str, default: str = "") -> Mark[str]:
    return Mark(key, lambda marks, name: word(marks, name, default))


def rows_mark(key: str) -> Mark[tuple[Row, ...]]:
    return Mark(key, rows)


def key_of(mark: "Mark[T] | str") -> str:
    """Return the stored name. A system may also name a mark by that string."""
    return mark if isinstance(mark, str) else mark.key
