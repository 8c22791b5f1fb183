"""Named places in pages that higher apps, or other features, can add to: `{% place "name" subject %}`."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

# Called with the request and the place's subjects; returns safe HTML.
Filler = TypeVar("Filler", bound=Callable[..., str])
fillers: defaultdict[str, list[tuple[int, Callable[..., Any]]]] = defaultdict(list)


def fills(place: str, order: int = 50) -> Callable[[Filler], Filler]:
    def register(filler: Filler) -> Filler:
        fillers[place].append((order, filler))
        fillers[place].sort(key=lambda entry: entry[0])
        return filler

    return register
