"""What an attack is likely to be worth, against a foe whose numbers the attacker does not know."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from engine.rounds.state import Piece
from engine.systems.d10 import maths
from engine.systems.d10.character import Character
from engine.systems.d10.marks import blows_turned
from engine.values import number

_CRITICAL = 1 / 100
_ARMOUR_DIE = 6
# Blows that glance off say no more than this about how tough a foe is.
_MOST_TURNED = 10


class AssumedFoe(NamedTuple):
    """The foe that a tactic reckons with. `armoured` is the chance that it wears armour."""

    dexterity: int
    toughness: int
    armoured: float

    @classmethod
    def facing(cls, attacker: Character, foe: Piece) -> "AssumedFoe":
        """Assume a match for the attacker's own experience, and a tougher one as blows are seen to glance off."""
        seasoning = max(0, number(attacker.sheet, "development") - 30) // 20
        turned = min(blows_turned(foe.id).of(attacker), _MOST_TURNED)
        usual_armour = 0.5 if seasoning else 0.25
        return cls(2 + seasoning // 2, 2 + seasoning + turned // 2, 1 if turned else usual_armour)

    def mind(self) -> "AssumedFoe":
        """Return the same foe as a mental attack finds it."""
        return AssumedFoe(1, 2, 0)


@lru_cache(maxsize=8192)
def likely_harm(
    foe: AssumedFoe, to_hit: int, dice: tuple[int, ...], bonus: int, called: int = 1, attacks_faced: int = 0
) -> float:
    """Return the life that one attack takes on average, misses included."""
    defence = maths.defence_bonus((foe.dexterity,), attacks_faced)
    ordinary = _chance_to_beat(to_hit + maths.CALLED_PENALTIES[called] - defence) * _harm(foe, dice, bonus, called)
    return ordinary + _CRITICAL * _harm(foe, dice, bonus, maths.multiplier(called, critical=True))


@lru_cache(maxsize=256)
def _chance_to_beat(lead: int) -> float:
    """Return the chance of a hit that is not a critical, with this much more bonus than the defender."""
    rising, sinking = [10 + second for second in range(1, 10)], [1 - second for second in range(2, 11)]
    totals = [*(face for face in range(2, 10) for _ in range(10)), *rising, *sinking]
    return sum(maths.clamp(total + lead - 1, 0, 10) for total in totals) / 1000


@lru_cache(maxsize=4096)
def _harm(foe: AssumedFoe, dice: tuple[int, ...], bonus: int, multiplier: int) -> float:
    """Return the life that a hit takes on average."""
    throws = [(sum(faces) + bonus) * multiplier for faces in product(*(range(1, sides + 1) for sides in dice))]
    bare = sum(maths.soak(damage, foe.toughness, 0, 0, protected=False).life for damage in throws)
    stopped = product(throws, range(1, _ARMOUR_DIE + 1))
    soaked = (maths.soak(damage, foe.toughness, 0, armour, protected=True) for damage, armour in stopped)
    # Wearing the armour down is worth something too.
    armoured = sum(each.life + each.armour / 4 for each in soaked) / _ARMOUR_DIE
    return (bare * (1 - foe.armoured) + armoured * foe.armoured) / len(throws)
