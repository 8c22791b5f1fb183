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
_TELLING = 0.015


def percent(chance: float, decimals: int = 0) -> str:
    """Never 0% for what can happen, nor 100% for what can fail."""
    least = 10.0**-decimals
    shown = min(max(chance * 100, least), 100 - least) if 0 < chance < 1 else chance * 100
    sign = "" if shown == chance * 100 else "<" if chance < 0.5 else ">"
    return _("%(number)s%%") % {"number": sign + decimal(shown, decimals if 0 < chance < 1 else 0)}


def decimal(value: float, decimals: int = 1) -> str:
    return formats.number_format(f"{value:.{decimals}f}", decimals)


@dataclass(frozen=True)
class OddsView:
    odds: Odds

    @property
    def success(self) -> str:
        return "" if self.odds.success is None else percent(self.odds.success)

    @property
    def critical(self) -> str:
        return percent(self.odds.critical, 1) if self.odds.critical else ""

    @property
    def fumble(self) -> str:
        return percent(self.odds.fumble, 1) if self.odds.fumble else ""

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
        """Evenly spaced totals. One that cannot be rolled takes the next that can to reach it."""
        reaching, totals = self.odds.reaching, list(self.odds.reaching)
        if not (telling := [total for total in totals if _TELLING < reaching[total] < 1 - _TELLING] or totals[:1]):
            return []
        listed = range(telling[0], telling[-1] + 1, 1 + (telling[-1] - telling[0]) // MAX_STEPS)
        return [(total, percent(reaching[totals[bisect_left(totals, total)]])) for total in listed]


def roll_odds(viewer: Viewer, persona: Persona | None, order: RollOrder) -> Odds | None:
    """For a persona whose sheet the viewer may read. It refuses what the roll itself would, and what is too large."""
    roller = Roller(viewer, persona)
    read = roller.read(order)
    try:
        if isinstance(read.what, Attempt):
            return roller.checks.odds(roller.sheet or {}, read.what)
        return expression_odds(read.what, sum_of(read.modifiers))
    except DiceError as error:
        raise Refusal(error.message.say(get_language()), "expression") from error
