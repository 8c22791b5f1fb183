"""The attacks that a tactic chooses among, each with what it is likely to be worth."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.dice.results import sum_of
from engine.rounds.inputs import Order
from engine.rounds.state import Piece, State
from engine.rounds.targets import USUAL_DISTANCE
from engine.systems.d10 import maths, movement
from engine.systems.d10.arms import Arm
from engine.systems.d10.character import Character
from engine.systems.d10.fight_round import Stance
from engine.systems.d10.guesswork import AssumedFoe, likely_harm
from engine.systems.d10.house_rules import Power
from engine.systems.d10.marks import VISIBILITY
from engine.systems.d10.purse import LIFE, POWER
from engine.values import Row, Values

# In life: what it costs to give a foe a free attack.
FREE_ATTACK = 1.5
# In life: what a power point must earn to be worth spending.
_POWER_POINT = 0.15
# A caster makes a full store of power points last this many rounds.
_ROUNDS_OF_POWER = 5
_MOST_CAUGHT = 4
# A power of the body lends force to a blow, and does not strike from afar.
_BODILY = ("vigor", "dexterity", "constitution")


class Option(NamedTuple):
    """An order, the life that it should take this round, and the weapon that it uses, if any."""

    worth: float
    order: Order
    arm: Arm | None = None


class AttackOptions:
    """Lists one character's ways to attack. Whether the target is within reach is for the caller to say."""

    def __init__(self, state: State, character: Character, purse: frozenset[str]) -> None:
        self.state, self.character, self.purse = state, character, purse
        sight, _ = maths.poor_sight(VISIBILITY.of(state), character.level("blind_fighting"))
        self.hindrance = sum_of(character.penalties) + sight
        self.guard = Stance.of(character, ()).guard

    def with_weapon(self, arm: Arm, target: Piece, *, standing_still: bool) -> Iterator[Option]:
        """Yield the normal attack and, for someone who need not move, those that take the whole round."""
        for action, blows, worth in self._blows(arm, target, arm.shots_left):
            if action != "attack" and not standing_still:
                return
            if not movement.fits_after_drawing(self.character, arm, action, blows):
                continue
            given: Values = {"weapon": arm.id}
            if action == "multiple":
                given["strikes"] = tuple({"target": target.id, "bonus": part} for part in _shares(arm, blows))
            else:
                given["target"] = target.id
            if action == "called":
                given["multiplier"] = str(blows)
            yield Option(worth, Order(action, given), arm)
        if standing_still and movement.fits_after_drawing(self.character, arm, "weapon_power"):
            yield from self._charged(arm, target)

    def per_round(self, arm: Arm, target: Piece, reload_cost: float) -> float:
        """Return what a weapon in hand is worth round after round, counting the time spent reloading it."""
        magazine = arm.weapon.shots if arm.weapon and arm.shots_left is not None else None

        def averaged(action: str, blows: int, worth: float) -> float:
            if not (magazine and arm.weapon and arm.weapon.use == "shot"):
                return worth
            rounds = magazine // (blows if action == "multiple" else 1)
            return (worth * rounds - reload_cost) / (rounds + 1)

        return max(0, *(averaged(*way) for way in self._blows(arm, target, magazine)))

    def with_powers(self, targets: Sequence[Piece], *, standing_still: bool) -> Iterator[Option]:
        """Yield each power's affordable ways to harm the first of the targets, and others near to that one."""
        caster = self.character
        usable = (p for p in caster.powers if p.attribute not in _BODILY and (standing_still or not p.long))
        for power in usable:
            caught = self._near_the_first(targets)
            foe = AssumedFoe.facing(caster, targets[0])
            foe = foe.mind() if power.mental else foe
            aim = caster.attribute("intelligence" if power.mental else "dexterity") + self.hindrance
            force = caster.attribute(power.attribute) - self.guard
            for count in range(1, len(caught) + 1):
                metres = max(map(self._metres_to, caught[:count]))
                for level, volume, cost in self._castings(power, metres, count):
                    harm = count * likely_harm(foe, aim + volume, (maths.level_die(level),), force)
                    named: tuple[Row, ...] = tuple({"target": each.id} for each in caught[:count])
                    yield self._paid_for("power_harm", power, level, volume, cost, harm, {"targets": named})

    def _blows(self, arm: Arm, target: Piece, shots: int | None) -> Iterator[tuple[str, int, float]]:
        """Yield each way to use a weapon, the normal attack first: its action, its blows or multiplier, its worth."""
        foe, dice = AssumedFoe.facing(self.character, target), (arm.die,)
        to_hit, force = sum_of(arm.to_hit) + self.hindrance, sum_of(arm.damage) - self.guard
        risk = self._risk(arm)
        yield "attack", 1, likely_harm(foe, to_hit, dice, force) - risk
        for called in (2, 3):
            yield "called", called, likely_harm(foe, to_hit, dice, force, called) - risk
        rest = to_hit - arm.attribute.value
        for blows in range(2, min(3, arm.attribute.value, shots or 3) + 1):
            each = (likely_harm(foe, rest + part, dice, force, 1, n) for n, part in enumerate(_shares(arm, blows)))
            yield "multiple", blows, sum(each) - risk * blows

    def _risk(self, arm: Arm) -> float:
        """An untrained punch invites a free attack, from a foe who is taken to be armed."""
        return 0 if arm.key or "martial_arts" in self.character.skills else FREE_ATTACK

    def _charged(self, arm: Arm, target: Piece) -> Iterator[Option]:
        caster, foe = self.character, AssumedFoe.facing(self.character, target)
        for power in (power for power in caster.powers if not power.mental):
            to_hit = sum_of(arm.to_hit) + self.hindrance
            force = sum_of(arm.damage) + caster.attribute(power.attribute) - self.guard
            for level, volume, cost in self._castings(power, metres=0, individuals=1):
                harm = likely_harm(foe, to_hit + volume, (arm.die, maths.level_die(level)), force) - self._risk(arm)
                given: Values = {"target": target.id, "weapon": arm.id}
                yield self._paid_for("weapon_power", power, level, volume, cost, harm, given)._replace(arm=arm)

    def _castings(self, power: Power, metres: int, individuals: int) -> Iterator[tuple[int, int, int]]:
        """Yield the level, volume and cost of the castings worth weighing: at each level, the least and the most."""
        caster, top = self.character, self.character.powers[power]
        if POWER not in self.purse:
            return
        # Nobody burns their life below half.
        spare_life = max(0, caster.life - caster.maximum_life // 2 - 1)
        means = caster.power_points + (spare_life if power.takes_life and LIFE in self.purse else 0)
        ration = max(caster.maximum_power_points // _ROUNDS_OF_POWER, maths.power_cost(top, metres).total)
        budget = min(means, ration)
        for level in range(top, -1, -1):
            # Paying for each individual buys as many m³ for nothing.
            least = maths.power_cost(level, metres, individuals).total
            if least <= budget:
                yield level, individuals, least
            if (extra := min(budget - least, _MOST_CAUGHT - individuals)) > 0:
                yield level, individuals + extra, least + extra

    def _paid_for(
        self, action: str, power: Power, level: int, volume: int, cost: int, harm: float, given: Values
    ) -> Option:
        casting: Values = {"power": power.key, "level": level, "volume": volume}
        if life := max(0, cost - self.character.power_points):
            casting["life"] = life
        return Option(harm - _POWER_POINT * cost - life / 3, Order(action, casting | given))

    def _near_the_first(self, targets: Sequence[Piece]) -> list[Piece]:
        """One casting catches only foes who stand within a step of its first target."""
        near = (foe for foe in targets[1:] if (self.state.metres_between(targets[0], foe) or 0) <= movement.STEP)
        return [targets[0], *near][:_MOST_CAUGHT]

    def _metres_to(self, target: Piece) -> int:
        piece = self.character.piece
        if (metres := self.state.metres_between(piece, target)) is None:
            return USUAL_DISTANCE
        return 0 if self.state.in_reach(piece, target) else metres


def _shares(arm: Arm, blows: int) -> list[int]:
    """Split the attribute evenly. What is over goes to the first blow, which meets the best defence."""
    share, over = divmod(arm.attribute.value, blows)
    return [share + over, *[share] * (blows - 1)]
