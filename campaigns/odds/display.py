"""Chances in words, for a roll that has not been made."""

from bisect import bisect_left
from dataclasses import dataclass

from django.utils import formats
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer
from campaigns.models import Persona
from campaigns.posts.actions.rolling import Roller, RollOrder
from engine.contract.checks import Attempt
from engine.contract.odds import Odds, expression_odds
from engine.dice import DiceError
from engine.dice.results import sum_of
from web.refusals import Refusal

MAX_STEPS = 30
# Totals that are all but sure, or all but out of reach, are not listed.
_NEGLIGIBLE = 0.015


def percent(chance: float, decimals: int = 0) -> str:
    """A chance as a percentage: never 0% for what can happen, nor 100% for what can fail."""
    exact = chance * 100
    if not 0 < chance < 1:
        return _("%(number)s%%") % {"number": decimal(exact, decimals=0)}
    least = 10.0**-decimals
    if exact < least:
        number = "<" + decimal(least, decimals)
    elif exact > 100 - least:
        number = ">" + decimal(100 - least, decimals)
    else:
        number = decimal(exact, decimals)
    return _("%(number)s%%") % {"number": number}


def decimal(value: float, decimals: int = 1) -> str:
    return formats.number_format(f"{value:.{decimals}f}", decimals)


@dataclass(frozen=True)
class OddsView:
    """A roll's odds as they are shown beside its form."""

    odds: Odds

    @property
    def success(self) -> str:
        return "" if self.odds.success is None else percent(self.odds.success)

    @property
    def critical(self) -> str:
        return percent(self.odds.critical, decimals=1) if self.odds.critical else ""

    @property
    def fumble(self) -> str:
        return percent(self.odds.fumble, decimals=1) if self.odds.fumble else ""

    @property
    def even(self) -> tuple[int, str] | None:
        """The highest total that is reached at least half the time, or else the easiest, with its chance."""
        reaching = self.odds.reaching
        if not reaching:
            return None
        total = max((total for total, chance in reaching.items() if chance > 0.5 - 1e-9), default=min(reaching))
        return total, percent(reaching[total])

    @property
    def steps(self) -> list[tuple[int, str]]:
        """Evenly spaced totals, each with the chance of reaching it. One that cannot be rolled takes the next one's."""
        reaching, totals = self.odds.reaching, list(self.odds.reaching)
        if not totals:
            return []
        uncertain = [total for total in totals if _NEGLIGIBLE < reaching[total] < 1 - _NEGLIGIBLE] or totals[:1]
        low, high = uncertain[0], uncertain[-1]
        listed = range(low, high + 1, 1 + (high - low) // MAX_STEPS)
        return [(total, percent(reaching[totals[bisect_left(totals, total)]])) for total in listed]


def roll_odds(viewer: Viewer, persona: Persona | None, order: RollOrder) -> Odds | None:
    """The odds of a roll, for a persona whose sheet the viewer may read.

    It refuses what the roll itself would, and what is too large to work out.
    """
    roller = Roller(viewer, persona)
    read = roller.read(order)
    try:
        if isinstance(read.what, Attempt):
            return roller.checks.odds(roller.sheet or {}, read.what)
        return expression_odds(read.what, sum_of(read.modifiers))
    except DiceError as error:
        raise Refusal(error.message.say(get_language()), "expression") from error
