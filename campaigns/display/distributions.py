"""Any expression's distribution, for the dice page."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import get_language

from accounts.refusals import Refusal
from campaigns.display.histogram import Histogram
from campaigns.display.odds import decimal, percent
from engine import dice
from engine.contract.odds import Odds, expression_odds
from engine.dice.odds import Distribution, distribution

MAX_ROWS = 200
# Of a long distribution, the chart leaves out this much at each end.
_TAIL = 0.0005


@dataclass(frozen=True)
class DistributionView:
    spread: Distribution
    odds: Odds

    @classmethod
    def of(cls, written: str) -> "DistributionView":
        try:
            expression = dice.parse(written)
            return cls(distribution(expression.tree), expression_odds(expression))
        except dice.DiceError as error:
            raise Refusal(error.message.say(get_language()), "expression") from error

    @cached_property
    def shown(self) -> dict[int, float]:
        spread = self.spread
        if len(spread.chances) <= 40 and not spread.open_ended:
            return dict(spread.chances)
        low, high = spread.percentile(_TAIL), spread.percentile(1 - _TAIL)
        return {total: chance for total, chance in spread.chances.items() if low <= total <= high}

    @property
    def is_trimmed(self) -> bool:
        return len(self.shown) < len(self.spread.chances)

    @cached_property
    def histogram(self) -> Histogram:
        return Histogram.of(self.shown, self.odds.target)

    @property
    def success(self) -> str:
        return "" if self.odds.success is None else percent(self.odds.success, 2)

    @property
    def figures(self) -> dict[str, object]:
        spread = self.spread
        return {
            "mean": decimal(spread.mean, 2),
            "deviation": decimal(spread.deviation, 2),
            "median": spread.percentile(0.5),
            "low": spread.percentile(0.05),
            "high": spread.percentile(0.95),
        }

    @property
    def rows(self) -> list[tuple[int, str, str]]:
        listed = list(self.shown.items())[:: 1 + (len(self.shown) - 1) // MAX_ROWS]
        return [(total, percent(chance, 2), percent(self.odds.reaching.get(total, 0), 2)) for total, chance in listed]
