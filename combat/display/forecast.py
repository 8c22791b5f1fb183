"""A forecast's counts as named chances."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.models.pace import Pace
from campaigns.odds.distributions import Histogram, svg_percent
from campaigns.pace.access import pace_of
from combat.display.words import side_name
from combat.forecasting import Position
from engine.forecast import Estimate, Tally, percentile

ASSUMED_HOURS = 48


@dataclass(frozen=True)
class Chance:
    name: str
    estimate: Estimate
    key: str = ""

    @property
    def places(self) -> list[str]:
        """Where the estimate and its two bounds fall along a bar."""
        return [svg_percent(100 * share) for share in (self.estimate.value, self.estimate.low, self.estimate.high)]


@dataclass(frozen=True)
class Risk:
    """One piece's chances of falling and of dying."""

    id: str
    name: str
    side: str
    is_unit: bool
    falls: Chance
    dies: Chance


@dataclass(frozen=True)
class Duration:
    """How long a fight takes by post: the exchanges of the middle run, and those that nine in ten keep within."""

    exchanges: int
    at_most: int
    days: int
    # The campaign has no hours to act, so the days are assumed.
    assumed: bool


@dataclass(frozen=True)
class ForecastView:
    sides: list[Chance]
    drawn: Chance
    unfinished: Chance
    length: Estimate | None
    lengths: Histogram | None
    risks: list[Risk]
    duration: Duration | None
    # That a player's character dies; None in a fight without any.
    deadly: Chance | None

    @property
    def outcomes(self) -> list[Chance]:
        return [*self.sides, *(other for other in (self.drawn, self.unfinished) if other.estimate.value)]


def forecast_view(position: Position, tally: Tally) -> ForecastView:
    def chance(name: str, count: int, key: str = "") -> Chance:
        return Chance(name, tally.chance(count), key)

    pieces = [piece for piece in position.state.pieces if position.rules.is_active(piece)]
    names = {piece.side: side_name(position.state, piece.side) for piece in pieces}
    lengths = {rounds: runs / tally.runs for rounds, runs in tally.lengths.items()}
    # In a battle the tally also counts the players' units.
    has_characters = bool(position.players) and position.rules.picks_targets
    return ForecastView(
        sides=[chance(name, tally.wins.get(side, 0), side) for side, name in names.items()],
        drawn=chance(_("Nobody wins"), tally.drawn),
        unfinished=chance(_("Undecided"), tally.unfinished),
        length=tally.length,
        lengths=Histogram.of(lengths) if lengths else None,
        duration=_duration(tally, pace_of(position.campaign)),
        deadly=chance(_("A player's character dies"), tally.deadly) if has_characters else None,
        risks=[
            Risk(
                piece.id,
                piece.name,
                side=name,
                is_unit=bool(piece.commander),
                falls=chance(_("Breaks") if piece.commander else _("Falls"), tally.falls.get(piece.id, 0)),
                dies=chance(_("Is destroyed") if piece.commander else _("Dies"), tally.deaths.get(piece.id, 0)),
            )
            for side, name in names.items()
            for piece in pieces
            if piece.side == side
        ],
    )


def _duration(tally: Tally, pace: Pace) -> Duration | None:
    usual, at_most = percentile(tally.exchanges, 50), percentile(tally.exchanges, 90)
    if usual is None or at_most is None:
        return None
    # The clock stands still on days off.
    hours = ASSUMED_HOURS if pace.hours is None else pace.hours * 7 / (7 - len(pace.days_off))
    return Duration(usual, at_most, days=max(1, round(usual * hours / 24)), assumed=pace.hours is None)
