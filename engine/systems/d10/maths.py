"""The game's arithmetic, on plain numbers."""

from collections.abc import Sequence
from typing import NamedTuple

DIE_STEPS = (2, 4, 6, 8, 10, 12, 20)
LEVEL_GATES = (0, 31, 40, 50, 60, 100, 100)
POWER_LEVEL_COSTS = (2, 3, 4, 5, 6, 10)
CALLED_PENALTIES = {1: 0, 2: -4, 3: -6}
# The penalty, and the percentage of attacks that go astray.
VISIBILITY = {"clear": (0, 0), "haze": (1, 5), "fog": (2, 10), "rain": (3, 15), "dense": (4, 20), "dark": (6, 30)}
DEAD_AT = -10


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


def rounded_up(amount: int, unit: int) -> int:
    return -(-amount // unit)


def rising_cost(level: int) -> int:
    """Each step costs the level that it reaches."""
    return level * (level + 1) // 2


def character_level(development: int) -> int:
    return clamp((development - 30) // 5, 0, 20)


def gate(level: int) -> int:
    """The development points that must have been awarded before anything can reach this level."""
    return LEVEL_GATES[clamp(level, 0, 6)]


def level_die(level: int) -> int:
    return DIE_STEPS[clamp(level, 0, 5) + 1]


def stepped(sides: int, steps: int) -> int:
    """The die that is so many sizes larger, or smaller for negative `steps`."""
    return DIE_STEPS[clamp(DIE_STEPS.index(sides) + steps, 0, len(DIE_STEPS) - 1)]


def maximum_life(constitution: int) -> int:
    return max(10, 10 * constitution)


def wound_penalty(life: int, maximum: int) -> int:
    if life * 10 <= maximum:
        return -2
    return -1 if life * 5 <= maximum else 0


def hunger_loss(hours: int) -> int:
    """What each attribute has lost."""
    return max(0, (hours - 24) // 12)


def critical_threshold(improved_critical: int) -> int:
    return 10 - rounded_up(improved_critical, 2)


def multiplier(called: int, critical: bool) -> int:
    return min(3, called * (2 if critical else 1))


def defence_split(pool: int, second: int, third: int) -> tuple[int, ...]:
    """The first attack meets whatever is not kept for later ones. A shrunken pool gives up its last parts first."""
    second = clamp(second, 0, max(0, pool - 1))
    third = clamp(third, 0, max(0, pool - second - 1))
    return tuple(part for part in (pool - second - third, second, third) if part > 0)


def defence_bonus(split: Sequence[int], attacks_faced: int) -> int:
    """Each part of the split meets one attack; after that +0, then one worse each time."""
    if attacks_faced < len(split):
        return split[attacks_faced]
    return len(split) - attacks_faced


def crowd_limit(attacker_size: int, target_size: int) -> int:
    return max(1, 6 + 3 * (target_size - attacker_size))


def poor_sight(visibility: str, blind_fighting: int = 0) -> tuple[int, int]:
    """The modifier to the roll, and the percentage chance of missing outright."""
    penalty, chance = VISIBILITY.get(visibility, (0, 0))
    return -max(0, penalty - blind_fighting), max(0, chance - 5 * blind_fighting)


def is_worn_down(hardness: int, wear: int) -> bool:
    return wear * 5 > hardness * 4


def overstrain(hardness: int, wear: int) -> int:
    """The full fives by which hardness has fallen below zero."""
    return max(0, wear - hardness) // 5


def break_chance(hardness: int, wear: int) -> int:
    return min(100, 20 * overstrain(hardness, wear))


class Soaked(NamedTuple):
    """What a hit takes from each."""

    life: int
    shield: int
    armour: int


def soak(damage: int, toughness: int, shield: int, armour: int, protected: bool) -> Soaked:
    """Share a hit among life, shield and armour. `shield` and `armour` are the most that each can absorb this time."""
    left = max(0, damage - toughness)
    on_shield = min(left, shield)
    on_armour = min(left - on_shield, armour)
    return Soaked(max(0 if protected else 1, left - on_shield - on_armour), on_shield, on_armour)


class PowerCost(NamedTuple):
    range: int
    extent: int
    level: int

    @property
    def total(self) -> int:
        return self.range + self.extent + self.level


def power_cost(level: int, metres: int, volume: int = 0, individuals: int = 0, kilos: int = 0) -> PowerCost:
    extent = max(1, volume, individuals, rounded_up(kilos, 50))
    return PowerCost(rounded_up(metres, 10), extent, POWER_LEVEL_COSTS[clamp(level, 0, 5)])


def treatment_percent(check_total: int) -> int:
    """What a healing check makes of a day's recovery."""
    return 300 if check_total >= 21 else 200 if check_total >= 16 else 150 if check_total >= 11 else 100
