"""The one roll that every test is made with."""

from msgspec import Struct

from engine.dice import Dice, Modifier, Roll
from engine.dice.results import sum_of
from engine.dice.rolling import degrees_of, kept_total, throw_pool
from engine.dice.tree import Pool
from engine.fields import Field, choices
from engine.systems.d6.abilities import ABILITY_OF, bonus_dice, rank, skill_name
from engine.systems.d6.marks import LIGHT
from engine.systems.d6.scars import scar_modifiers
from engine.values import Values, number
from engine.words import Text, message, text

CRITICAL_FAILURE_MARGIN = 5
_DIM_LIGHT_PENALTIES = {"agility": 1, "awareness": 1, "fighting": 1, "marksmanship": 2}
_DARKNESS = {"bright": 0, "dim": 1, "dark": 2}
LIGHT_FIELD = Field(
    LIGHT.key, text("d6.light"), "choice", choices=choices("d6.light-", *_DARKNESS), rule="d6.conditions"
)


class Shift(Struct, frozen=True):
    """Dice that something adds to a pool, and why."""

    reason: Text
    test: int = 0
    bonus: int = 0
    penalty: int = 0

    def note(self) -> Text:
        parts = ((self.test, "D"), (self.bonus, "B"), (-self.penalty, "D"))
        dice = " ".join(f"{count:+}{kind}" for count, kind in parts if count)
        return message("d6.count", name=self.reason, count=dice).as_text()


class Test(Struct, frozen=True):
    """What to roll and against what, before the sheet's own dice and penalties are counted."""

    skill: str
    difficulty: int | None = None
    modifiers: tuple[Modifier, ...] = ()
    shifts: tuple[Shift, ...] = ()
    light: str = "bright"
    # The test dice, where they are a share of the rank.
    share: int | None = None
    ignores_hurts: bool = False


def condition_shifts(sheet: Values, *, ignores_hurts: bool = False) -> tuple[Shift, ...]:
    """Return a penalty die for each wound and each point of fatigue."""
    causes = ("fatigue",) if ignores_hurts else ("wounds", "fatigue")
    return tuple(Shift(text(f"d6.{cause}"), penalty=number(sheet, cause)) for cause in causes if number(sheet, cause))


def pool_for(sheet: Values, test: Test) -> tuple[Pool, tuple[Shift, ...]]:
    """Return the dice to roll, and everything that changed them."""
    shifts = [*test.shifts, *condition_shifts(sheet, ignores_hurts=test.ignores_hurts)]
    dice = (rank(sheet, test.skill) if test.share is None else test.share) + sum(shift.test for shift in shifts)
    bonus = min(dice, bonus_dice(sheet, test.skill) + sum(shift.bonus for shift in shifts))
    penalty = sum(shift.penalty for shift in shifts)
    darkness = _DARKNESS.get(test.light, 0) * _DIM_LIGHT_PENALTIES.get(ABILITY_OF[test.skill], 0)
    # Poor light never takes the last die.
    darkness = min(darkness, max(0, dice - penalty - 1))
    if darkness:
        shifts.append(Shift(text(f"d6.light-{test.light}"), penalty=darkness))
    return Pool(dice, bonus, penalty + darkness), tuple(s for s in shifts if s.test or s.bonus or s.penalty)


def injury_modifiers(sheet: Values) -> tuple[Modifier, ...]:
    injuries = number(sheet, "injuries")
    return (Modifier(text("d6.injuries"), -injuries),) if injuries else ()


def modifiers_for(sheet: Values, test: Test) -> tuple[Modifier, ...]:
    injuries = () if test.ignores_hurts else injury_modifiers(sheet)
    return (*injuries, *scar_modifiers(sheet, ABILITY_OF[test.skill]), *test.modifiers)


def notation(pool: Pool) -> str:
    """Write a pool as the rulebook does: "4D+2B-1D"."""
    bonus = f"+{pool.bonus}B" if pool.bonus else ""
    penalty = f"-{pool.penalty}D" if pool.penalty else ""
    return f"{pool.test}D{bonus}{penalty}"


def succeeds(pool: Pool, total: int, difficulty: int | None) -> bool | None:
    """Say whether a total passes, or None without a difficulty. A pool with no dice left always fails."""
    if pool.penalty >= pool.test:
        return False
    return None if difficulty is None else total >= difficulty


def is_critical_failure(total: int, difficulty: int | None) -> bool:
    return difficulty is not None and difficulty - total >= CRITICAL_FAILURE_MARGIN


def roll_test(sheet: Values, test: Test, dice: Dice, extra: tuple[Modifier, ...] = ()) -> Roll:
    """Roll a character's test. `extra` holds the modifiers that the GM has added."""
    pool, shifts = pool_for(sheet, test)
    thrown, modifiers = throw_pool(pool, dice), (*modifiers_for(sheet, test), *extra)
    total = kept_total(thrown) + sum_of(modifiers)
    success = succeeds(pool, total, test.difficulty)
    return Roll(
        notation(pool),
        total,
        dice=thrown,
        modifiers=modifiers,
        label=skill_name(test.skill),
        target=test.difficulty,
        success=success,
        fumble=is_critical_failure(total, test.difficulty),
        degrees=degrees_of(total - (test.difficulty or 0)) if success else None,
        notes=tuple(shift.note() for shift in shifts),
    )


def degrees(roll: Roll) -> int:
    """Return a roll's degrees of success. A failure that the GM has turned into a success has one."""
    return (roll.degrees or 1) if roll.success else 0
