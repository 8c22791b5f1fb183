"""A forecast's counts as named chances."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.odds.distributions import Histogram, svg_percent
from combat.display.words import side_name
from combat.fight import Fight
from engine.forecast import Estimate, Tally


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
class ForecastView:
    sides: list[Chance]
    drawn: Chance
    unfinished: Chance
    length: Estimate | None
    lengths: Histogram | None
    risks: list[Risk]

    @property
    def outcomes(self) -> list[Chance]:
        return [*self.sides, *(other for other in (self.drawn, self.unfinished) if other.estimate.value)]


def forecast_view(fight: Fight, tally: Tally) -> ForecastView:
    def chance(name: str, count: int, key: str = "") -> Chance:
        return Chance(name, tally.chance(count), key)

    pieces = [piece for piece in fight.state.pieces if fight.rules.is_active(piece)]
    names = {piece.side: side_name(fight.state, piece.side) for piece in pieces}
    lengths = {rounds: runs / tally.runs for rounds, runs in tally.lengths.items()}
    return ForecastView(
        sides=[chance(name, tally.wins.get(side, 0), side) for side, name in names.items()],
        drawn=chance(_("Nobody wins"), tally.drawn),
        unfinished=chance(_("Undecided"), tally.unfinished),
        length=tally.length,
        lengths=Histogram.of(lengths) if lengths else None,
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
