"""Plays a fight or a battle many times over, on everyone's tactics, to see how it tends to go."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import sqrt
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.dice import KeyedDice
from engine.rounds.exchanges import USUAL_TEMPO, Progress, Tempo
from engine.rounds.inputs import Inputs
from engine.rounds.loop import resolve
from engine.rounds.state import WINNER, State
from engine.rounds.turning_points import PlayedRound

MAX_ROUNDS = 100
# A fight in which nobody rolls and nothing changes for this many rounds is going nowhere.
IDLE_ROUNDS = 3
# Margins of error are at 95% confidence.
_Z = 1.96
_Key = TypeVar("_Key")


class Estimate(Struct, frozen=True):
    """A value, with the bounds of its 95% confidence interval."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.value - self.low, self.high - self.value)


class Tally(Struct, frozen=True):
    """Counts over some runs; tallies of different runs add up.

    `wins` go by side. A run that nobody wins is `drawn` if it ended and `unfinished` if not. `lengths` and
    `exchanges` count the runs that ended, by how many rounds and exchanges they took. `falls` and `deaths` go by piece:
    the dead have fallen too; those who fled have not. `deadly` counts the runs in which a player's piece died.
    """

    runs: int = 0
    wins: dict[str, int] = {}
    drawn: int = 0
    unfinished: int = 0
    lengths: dict[int, int] = {}
    falls: dict[str, int] = {}
    deaths: dict[str, int] = {}
    exchanges: dict[int, int] = {}
    deadly: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            runs=self.runs + other.runs,
            wins=_merged(self.wins, other.wins),
            drawn=self.drawn + other.drawn,
            unfinished=self.unfinished + other.unfinished,
            lengths=_merged(self.lengths, other.lengths),
            falls=_merged(self.falls, other.falls),
            deaths=_merged(self.deaths, other.deaths),
            exchanges=_merged(self.exchanges, other.exchanges),
            deadly=self.deadly + other.deadly,
        )

    def chance(self, count: int) -> Estimate:
        """Estimate the chance of what happened in `count` runs. Wilson's interval holds near 0 and 1 too."""
        if not self.runs:
            return Estimate(0, low=0, high=1)
        share, pull = count / self.runs, _Z**2 / self.runs
        centre = (share + pull / 2) / (1 + pull)
        reach = _Z * sqrt(share * (1 - share) / self.runs + pull / (4 * self.runs)) / (1 + pull)
        return Estimate(share, max(0, min(share, centre - reach)), min(1, max(share, centre + reach)))

    @property
    def length(self) -> Estimate | None:
        """The mean rounds of the runs that ended; None until two have."""
        if (ended := sum(self.lengths.values())) < 2:
            return None
        mean = sum(rounds * runs for rounds, runs in self.lengths.items()) / ended
        variance = sum((rounds - mean) ** 2 * runs for rounds, runs in self.lengths.items()) / (ended - 1)
        reach = _Z * sqrt(variance / ended)
        return Estimate(mean, max(0, mean - reach), mean + reach)


def percentile(counts: Mapping[int, int], percent: int) -> int | None:
    """Given the runs by value, return the least value that this share of them did not pass; None with no runs."""
    total, so_far = sum(counts.values()), 0
    for value in sorted(counts):
        so_far += counts[value]
        if so_far * 100 >= total * percent:
            return value
    return None


class Run(Struct, frozen=True):
    """One playing of the fight, which can be put down between rounds. `number` alone decides its dice."""

    number: int
    state: State
    # The ids of the players' pieces, and the campaign's tempo, which together decide where each exchange ends.
    players: frozenset[str] = frozenset()
    tempo: int = USUAL_TEMPO
    played: int = 0
    counted: int = 0
    idle: int = 0
    exchanges: int = 0
    progress: Progress = Progress()

    @property
    def is_over(self) -> bool:
        return self.state.decided or self.played >= MAX_ROUNDS or self.idle >= IDLE_ROUNDS

    def next_round(self, rules: ConflictRules) -> "Run":
        """Play one more round, and return the run as it then stands."""
        # The key is public and owes nothing to any round's secret, so a forecast tells nothing of the real dice.
        latest = _play_round(rules, self.state, KeyedDice(f"forecast/{self.number}/{self.played}".encode()))
        assert latest.resolution.state
        busy = any(event.rolls or event.changes for event in latest.resolution.events)
        progress = self.progress.after(rules, latest, self.players, Tempo(self.tempo))
        return replace(
            self,
            state=latest.resolution.state,
            played=self.played + 1,
            counted=self.counted if rules.is_preliminary(self.state) else self.counted + 1,
            idle=0 if busy else self.idle + 1,
            exchanges=self.exchanges + 1 if progress.stop else self.exchanges,
            progress=Progress() if progress.stop else progress,
        )

    def tally(self, rules: ConflictRules) -> Tally:
        """Count this one run, as it stands."""
        state, winner = self.state, WINNER.of(self.state)
        dead = [piece.id for piece in state.pieces if rules.is_dead(piece)]
        return Tally(
            runs=1,
            wins={winner: 1} if state.decided and winner else {},
            drawn=1 if state.decided and not winner else 0,
            unfinished=0 if state.decided else 1,
            lengths={self.counted: 1} if state.decided else {},
            falls={piece.id: 1 for piece in state.pieces if rules.has_fallen(piece)},
            deaths=dict.fromkeys(dead, 1),
            exchanges={self.exchanges: 1} if state.decided else {},
            deadly=0 if self.players.isdisjoint(dead) else 1,
        )


def forecast(
    rules: ConflictRules, state: State, numbers: Iterable[int], players: Iterable[str] = (), tempo: int = USUAL_TEMPO
) -> Tally:
    """Play the runs that have these numbers to their end, and add up how they went."""
    tally, own = Tally(), frozenset(players)
    for number in numbers:
        run = Run(number, state, own, tempo)
        while not run.is_over:
            run = run.next_round(rules)
        tally += run.tally(rules)
    return tally


def _play_round(rules: ConflictRules, state: State, dice: KeyedDice) -> PlayedRound:
    """Play a round in which nobody stays in hiding, giving each question its usual answer."""
    inputs = Inputs(plans={piece.id: {"leaves_cover": True} for piece in rules.declarers(state)})
    while True:
        resolution = resolve(rules, state, inputs, dice)
        question = resolution.question
        if question is None:
            return PlayedRound(state, inputs, resolution)
        answer = question.usual or question.choices[0].value
        inputs = replace(inputs, answers=inputs.answers | {question.address: answer})


def _merged(one: Mapping[_Key, int], other: Mapping[_Key, int]) -> dict[_Key, int]:
    return dict(Counter(one) + Counter(other))
