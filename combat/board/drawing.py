"""What a board shows, as plain values. Every text is already in the reader's language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from engine.board import Square
from engine.rounds.events import Arrow

Look = Literal["", "hurt", "failing", "down"]


@dataclass(frozen=True)
class Terrain:
    """`style` is one of `svg.GLYPHS`, and defaults to the key. Any other gets a spare colour and hatching."""

    key: str
    label: str
    style: str = ""


@dataclass(frozen=True)
class Zone:
    """A labelled rectangle from its top left square to its bottom right one, in the colour of `side` if it has one."""

    first: Square
    last: Square
    label: str
    side: str = ""


@dataclass(frozen=True)
class Token:
    id: str
    square: Square
    name: str
    side: str
    # In words, such as "Wounded".
    state: str = ""
    look: Look = ""
    # Others cannot see it: it is drawn with a broken outline.
    hidden: bool = False
    # The reader gives it orders. It stays selected while they tap its targets.
    selectable: bool = False
    # Up to three characters; by default, the name's initials.
    letters: str = ""
    # The address of a picture, which covers the initials. Any `letters` are written over it.
    portrait: str = ""
    # What is left of its life, from 0 to 1, where the reader may know.
    life: float | None = None
    # Shown while it is selected: where it can move and run, its range in squares, and the ids that it can attack.
    near: frozenset[Square] = frozenset()
    far: frozenset[Square] = frozenset()
    range: int = 0
    targets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    metres: int = 1
    # The address of a picture, which is stretched under the grid.
    picture: str = ""
    # Keys of the palette by square; any other square is open ground.
    terrain: Mapping[Square, str] = field(default_factory=dict)
    palette: Sequence[Terrain] = ()
    zones: Sequence[Zone] = ()
    # Names by key. A side's colour and shape come from its place here, so keep the order the same for every reader.
    sides: Mapping[str, str] = field(default_factory=dict)
    tokens: Sequence[Token] = ()
    # What happened, and what has been ordered.
    arrows: Sequence[Arrow] = ()
    plans: Sequence[Arrow] = ()
    # The id of the token that starts selected.
    selected: str = ""
