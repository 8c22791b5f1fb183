"""The geometry of the SVG. A square is `UNIT` wide, so that every coordinate is a whole number."""

import math
from collections.abc import Iterable

from engine.board import Square

UNIT = 20


def rectangles(squares: Iterable[Square]) -> list[tuple[Square, Square]]:
    """Cover the squares with rectangles, as pairs of corners: runs along each row, joined to the same run above."""
    runs: list[tuple[Square, Square]] = []
    for square in sorted(set(squares), key=lambda square: (square.y, square.x)):
        if runs and runs[-1][1] == (square.x - 1, square.y):
            runs[-1] = (runs[-1][0], square)
        else:
            runs.append((square, square))
    corners: dict[tuple[int, Square], Square] = {}
    for first, last in runs:
        corners[first.x, last] = corners.pop((first.x, Square(last.x, last.y - 1)), first)
    return [(first, last) for (_, last), first in corners.items()]


def box(first: Square, last: Square) -> str:
    """Return the SVG path of a rectangle of squares."""
    width, height = (last.x - first.x + 1) * UNIT, (last.y - first.y + 1) * UNIT
    return f"M{(first.x - 1) * UNIT} {(first.y - 1) * UNIT}h{width}v{height}h{-width}z"


def area(squares: Iterable[Square]) -> str:
    """Return one SVG path that covers the squares."""
    return "".join(box(first, last) for first, last in rectangles(squares))


def centre(square: Square) -> tuple[int, int]:
    return square.x * UNIT - UNIT // 2, square.y * UNIT - UNIT // 2


def arrow(start: Square, end: Square, *, bowed: bool) -> str:
    """Return the SVG path of an arrow, which stops short of both tokens.

    An attack is `bowed` to one side, so that two who trade blows get an arrow each.
    """
    (x1, y1), (x2, y2) = centre(start), centre(end)
    length = math.hypot(x2 - x1, y2 - y1)
    dx, dy = (x2 - x1) / length, (y2 - y1) / length
    aside, bow = (6, 11 + length / 12) if bowed else (0, 0.0)
    tail, tip = (2, 4) if bowed else (0, 9)
    points = (
        (x1 + dx * tail - dy * aside, y1 + dy * tail + dx * aside),
        ((x1 + x2) / 2 - dy * bow, (y1 + y2) / 2 + dx * bow),
        (x2 - dx * tip - dy * aside, y2 - dy * tip + dx * aside),
    )
    return "M{} Q{} {}".format(*(f"{round(x)} {round(y)}" for x, y in points))
