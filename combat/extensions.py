"""What combat needs from the apps above it."""

from collections.abc import Callable

from combat.fight import Fight

# Each raises a `Refusal` if something built on the fight's latest round, or on its ending, must be undone first.
undo_objections: list[Callable[[Fight], None]] = []
