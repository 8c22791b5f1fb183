"""A distribution as columns. Places are percentages, so that the chart stretches and its text does not."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

MAX_COLUMNS = 60
_MAX_TICKS = 8
# The share of the height that the tallest column takes, above the labels.
_TALLEST = 86


@dataclass(frozen=True)
class Column:
    label: str
    chance: float
    reaches: bool
    x: str
    y: str
    width: str
    height: str


@dataclass(frozen=True)
class Histogram:
    columns: list[Column]
    # Each label with its place.
    ticks: list[tuple[str, str]]
    # How many totals a column holds.
    span: int

    @classmethod
    def of(cls, chances: Mapping[int, float], target: int | None = None) -> "Histogram":
        """Columns are cut at `target`, so that each is wholly on one side of it."""
        low, high, cut = min(chances), max(chances), target or 0
        span = _round_step(high - low + 1, MAX_COLUMNS)
        heights: dict[int, float] = defaultdict(float)
        for total, chance in chances.items():
            heights[total - (total - cut) % span] += chance
        first, tallest = min(heights), max(heights.values())
        share = 100 / (max(heights) + span - first)
        columns = [
            Column(
                str(start) if span == 1 else f"{start}–{start + span - 1}",
                chance,
                target is None or start >= target,
                place((start - first + 0.06 * span) * share),
                place(_TALLEST * (1 - chance / tallest)),
                place(0.88 * span * share),
                place(_TALLEST * chance / tallest),
            )
            for start, chance in sorted(heights.items())
        ]
        step = _round_step(high - low + 1, _MAX_TICKS if max(high, -low) < 10_000 else 3)
        marked = range(low + -low % step, high + 1, step)
        return cls(columns, [(str(total), place((total - first + 0.5) * share)) for total in marked], span)


def place(percentage: float) -> str:
    return f"{percentage:.2f}%"


def _round_step(length: int, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20… that cuts a length into no more than `most` parts."""
    return next(step for power in count() for unit in (1, 2, 5) if (step := unit * 10**power) * most >= length)  # type: ignore[no-any-return]
