"""The chances of a d10 roll, alone or against a defence."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from engine.contract.odds import Odds, added_up
from engine.dice.odds import distribution
from engine.dice.results import sum_of
from engine.dice.tree import Handful
from engine.systems.d10.rolls import Test

_FACES = range(1, 11)


def odds_of(test: Test) -> Odds:
    """Work out a test's odds from the hundred ways in which its first two dice can fall."""
    totals: dict[int, float] = defaultdict(float)
    criticals = fumbles = 0
    for first in _FACES:
        rises, sinks = test.open_ended and first >= test.threshold, test.open_ended and first == 1
        for second in _FACES:
            if rises and second == 10:
                criticals += 1
            elif sinks and second == 1:
                fumbles += 1
            else:
                added = second if rises else 0
                subtracted = second if sinks else 0
                totals[first + added - subtracted] += 1 / 100
    if test.bonus_die:
        totals = added_up(totals, distribution(Handful(1, 1, test.bonus_die)).chances)
    odds = Odds.of(test.label, totals, test.target, added=sum_of(test.modifiers), certain=criticals / 100)
    return replace(odds, critical=criticals / 100, fumble=fumbles / 100)


class Rerolls(NamedTuple):
    """What a hero point buys after a failure. The odds of a critical and of a fumble stay those of the first throw."""

    tries: int = 0
    fumbles_only: bool = False

    def improve(self, odds: Odds) -> Odds:
        """Return the odds with these rerolls counted in."""

        def better(chance: float) -> float:
            rerolled = odds.fumble if self.fumbles_only else 1 - chance
            return chance + rerolled * (1 - (1 - chance) ** self.tries)

        reaching = {total: better(chance) for total, chance in odds.reaching.items()}
        return replace(odds, reaching=reaching, success=None if odds.success is None else better(odds.success))


def opposed_odds(test: Test, defence: Test, rerolls: Rerolls) -> Odds:
    """Return the odds of beating a defence of a plain d10 and its modifiers. A reroll meets the same defence roll."""
    targets = (face + sum_of(defence.modifiers) + 1 for face in _FACES)
    beaten = (rerolls.improve(odds_of(replace(test, target=target))).success or 0 for target in targets)
    return replace(rerolls.improve(odds_of(test)), success=sum(beaten) / len(_FACES))
