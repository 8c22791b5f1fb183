"""A roll that explains itself."""

from typing import Literal

from msgspec import Struct

from engine.words import Text

Outcome = Literal["critical", "success", "failure", "fumble"]


class Die(Struct, frozen=True, omit_defaults=True):
    """One die as it fell. `sides` is 0 for a Fate die. A die that is `subtracted` counts against the total."""

    sides: int
    face: int
    kept: bool = True
    exploded: bool = False
    subtracted: bool = False


class Modifier(Struct, frozen=True):
    """A number added to a roll, and where it comes from."""

    label: Text
    value: int


class Roll(Struct, frozen=True, omit_defaults=True):
    """A roll that has been made.

    `dice` lists every die in the order drawn. `notes` name what changed the dice rather than the total.
    """

    notation: str
    total: int
    dice: tuple[Die, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    label: Text | None = None
    target: int | None = None
    success: bool | None = None
    critical: bool = False
    fumble: bool = False
    degrees: int | None = None
    notes: tuple[Text, ...] = ()

    @property
    def outcome(self) -> Outcome | None:
        if self.fumble:
            return "fumble"
        if self.success is False:
            return "failure"
        if self.critical:
            return "critical"
        return "success" if self.success else None


def sum_of(modifiers: tuple[Modifier, ...]) -> int:
    return sum(modifier.value for modifier in modifiers)
