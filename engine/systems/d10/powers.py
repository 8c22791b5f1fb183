"""One use of a power: what it costs, and whether its caster can manage it."""

from collections.abc import Iterator

from msgspec import Struct

from engine.dice import Modifier
from engine.fields import Problem, problem
from engine.systems.d10 import maths
from engine.systems.d10.character import Character, modifiers
from engine.systems.d10.house_rules import Power
from engine.values import Values, number


class Casting(Struct, frozen=True):
    """One use of a power. `life` is the part of its cost that is paid in life."""

    power: Power
    level: int
    volume: int
    cost: maths.PowerCost
    life: int

    @classmethod
    def read(cls, power: Power, given: Values, metres: int | None = None, individuals: int = 0) -> "Casting":
        """Read a casting from an order's or a check's parameters. `metres` takes the place of the declared range."""
        level, volume = number(given, "level"), number(given, "volume")
        metres = number(given, "metres") if metres is None else metres
        cost = maths.power_cost(level, metres, volume, individuals, number(given, "kilos"))
        return cls(power, level, volume, cost, min(number(given, "life"), cost.total))

    @property
    def die(self) -> int:
        return maths.level_die(self.level)

    @property
    def points(self) -> int:
        """The part of the cost that is paid in power points."""
        return self.cost.total - self.life

    @property
    def area(self) -> tuple[Modifier, ...]:
        return modifiers(("area", self.volume))

    def to_hit(self, caster: Character) -> tuple[Modifier, ...]:
        return (caster.bonus("intelligence" if self.power.mental else "dexterity"), *self.area)

    def rounds(self, caster: Character) -> int:
        """Return how many rounds the effect lasts."""
        return self.power.rounds or max(1, self.level + caster.attribute("charisma"))

    def payment(self, caster: Character) -> Values:
        """Return the values of the caster's sheet that paying changes."""
        paid: Values = {"power_points": caster.power_points - self.points}
        return paid | {"life": caster.life - self.life} if self.life else paid


def casting_problems(caster: Character, casting: Casting) -> Iterator[Problem]:
    """Yield the first reason, if there is one, why the caster cannot manage it."""
    power = casting.power
    if power not in caster.powers:
        yield problem("check", "d10.powers", "d10.power-not-granted", name=power.name)
    elif casting.level > caster.powers[power]:
        yield problem("level", "d10.powers", "d10.level-too-high", name=power.name, level=caster.powers[power])
    elif casting.life and not power.takes_life:
        yield problem("life", "d10.life-for-power", "d10.takes-no-life", name=power.name)
    elif casting.life and casting.life >= caster.life:
        yield problem("life", "d10.life-for-power", "d10.life-too-dear", most=max(0, caster.life - 1))
    elif casting.points > caster.power_points:
        yield problem("level", "d10.power-cost", "d10.power-too-dear", cost=casting.points, left=caster.power_points)
