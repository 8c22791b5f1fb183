"""Each kind of roll, as a function of its dice."""

from msgspec import Struct

from engine.dice import Dice, Die, Modifier, Roll
from engine.dice.results import sum_of
from engine.dice.rolling import kept_total
from engine.words import Text


class Test(Struct, frozen=True):
    """A d10 roll. Only an `open_ended` one has criticals and fumbles, and only a `dangerous` one can backfire."""

    label: Text
    modifiers: tuple[Modifier, ...]
    target: int | None = None
    bonus_die: int = 0
    open_ended: bool = True
    threshold: int = 10
    dangerous: bool = False

    def throw(self, dice: Dice, extra: tuple[Modifier, ...] = ()) -> Roll:
        """Roll it.

        A first die at the threshold adds a second, and a 1 subtracts one. That second die makes a critical if it adds
        10, and a fumble if it subtracts 1.
        """
        first = dice.draw(1, 10)
        rises, sinks = self.open_ended and first >= self.threshold, self.open_ended and first == 1
        thrown = [Die(10, first, exploded=rises)]
        if rises or sinks:
            thrown.append(Die(10, dice.draw(1, 10), subtracted=sinks))
        critical, fumble = rises and thrown[1].face == 10, sinks and thrown[1].face == 1
        if fumble and self.dangerous:
            thrown.append(Die(10, dice.draw(1, 10), kept=False))
        if self.bonus_die:
            thrown.append(Die(self.bonus_die, dice.draw(1, self.bonus_die)))
        total = kept_total(tuple(thrown)) + sum_of(self.modifiers + extra)
        success = None if self.target is None else total >= self.target
        if critical or fumble:
            success = critical
        notation = f"1d10+1d{self.bonus_die}" if self.bonus_die else "1d10"
        named = self.modifiers + extra
        return Roll(
            notation,
            total,
            tuple(thrown),
            modifiers=named,
            label=self.label,
            target=self.target,
            success=success,
            critical=critical,
            fumble=fumble,
        )


def backfires(roll: Roll) -> bool:
    """Whether a fumbled attack hurts its maker, which takes a third 1."""
    return roll.fumble and any(not die.kept and die.face == 1 for die in roll.dice)


class Amount(Struct, frozen=True):
    """A roll for a quantity: damage, reduction or a boost."""

    label: Text
    sides: tuple[int, ...]
    modifiers: tuple[Modifier, ...] = ()

    @property
    def notation(self) -> str:
        return "+".join(f"1d{sides}" for sides in self.sides)

    def throw(self, dice: Dice, extra: tuple[Modifier, ...] = ()) -> Roll:
        thrown, named = tuple(Die(sides, dice.draw(1, sides)) for sides in self.sides), self.modifiers + extra
        return Roll(self.notation, kept_total(thrown) + sum_of(named), thrown, named, self.label)


class Risk(Struct, frozen=True):
    """A percentage chance of mishap. The roll succeeds when the mishap is avoided."""

    label: Text
    percent: int

    def throw(self, dice: Dice, extra: tuple[Modifier, ...] = ()) -> Roll:
        face = dice.draw(1, 100)
        total = face + sum_of(extra)
        return Roll(
            "1d100",
            total,
            (Die(100, face),),
            modifiers=extra,
            label=self.label,
            target=self.percent + 1,
            success=total > self.percent,
        )
