"""A forecast under way. Each request plays a little more of it, so that none is long and no worker is needed."""

import hashlib
from dataclasses import dataclass
from time import monotonic

import msgspec
from django.core.cache import cache
from msgspec.structs import replace

from combat.fight import Fight
from engine.forecast import Run, Tally
from engine.rounds.state import DECIDED, WINNER

RUNS = 300
BATCH_SECONDS = 0.25
# A large battle stops short of `RUNS` after this much work, with wider margins.
MAX_SECONDS = 90
_KEPT_SECONDS = 3600


@dataclass(frozen=True)
class Forecast:
    """The tally of the finished runs, the run under way, and the time spent so far."""

    tally: Tally
    run: Run
    seconds: float = 0

    @property
    def wanted(self) -> int:
        return RUNS

    @property
    def progress(self) -> float:
        return min(1, max(self.tally.runs / RUNS, self.seconds / MAX_SECONDS))

    @property
    def done(self) -> bool:
        return self.progress == 1


def advance(fight: Fight) -> Forecast:
    """Play one more batch, of at least a round. Any change to the fight starts a new forecast."""
    position = (fight.encounter.id, fight.campaign.house_rules, fight.round.frozen, fight.state)
    key = f"forecast-{hashlib.sha256(msgspec.json.encode(position, order='deterministic')).hexdigest()}"
    # The marks of a victory outlast it when reinforcements arrive.
    marks = {name: value for name, value in fight.state.marks.items() if name not in (DECIDED.key, WINNER.key)}
    opening = replace(fight.state, marks=marks)
    forecast: Forecast = cache.get(key) or Forecast(Tally(), Run(0, opening))
    start, earlier = monotonic(), forecast.seconds
    while not forecast.done:
        tally, run = forecast.tally, forecast.run.next_round(fight.rules)
        if run.is_over:
            tally, run = tally + run.tally(fight.rules), Run(run.number + 1, opening)
        spent = monotonic() - start
        forecast = Forecast(tally, run, earlier + spent)
        if spent >= BATCH_SECONDS:
            break
    cache.set(key, forecast, _KEPT_SECONDS)
    return forecast
