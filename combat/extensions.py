"""Where the apps above add to combat. They register here at start-up, from their `hooks`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from combat.board import Drawing, Sight
    from combat.display.kinds import Pages
    from combat.fight import Fight

# By kind of encounter: its own pages. A kind that has none gets a fight's.
encounter_pages: dict[str, "Pages"] = {}

# By kind of encounter: how its board is drawn. A kind that has none has no board.
board_drawers: dict[str, Callable[["Sight"], "Drawing"]] = {}

# Each raises a `Refusal` if something built on the fight's latest round, or on its ending, must be undone first.
undo_objections: list[Callable[["Fight"], None]] = []
