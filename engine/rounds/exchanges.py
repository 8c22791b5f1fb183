"""An exchange is one message from each player and one sitting of the GM. It plays rounds until a turning point."""

from collections.abc import Callable, Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.dice import RoundDice
from engine.rounds.events import Event
from engine.rounds.inputs import Inputs
from engine.rounds.loop import resolve
from engine.rounds.plans import plan_of
from engine.rounds.state import State
from engine.rounds.turning_points import PlayedRound, Stop, is_quiet, stop_for, turning_point
from engine.values import Values

# The tempo of a new campaign.
USUAL_TEMPO = 3
MOST_ROUNDS = 10


class Tempo(Struct, frozen=True, omit_defaults=True):
    """How far to play.

    `rounds` is how many to play if nothing stops it first. Quiet rounds do not count, except that a tempo of 1 is
    always one round. The GM's `at_least` plays on past turning points, and `at_most` cuts the exchange short.
    """

    rounds: int = 1
    at_least: int = 1
    at_most: int = MOST_ROUNDS


class Progress(Struct, frozen=True):
    """How far an exchange has got: its rounds, those of them that were not quiet, and why it has ended if it has."""

    played: int = 0
    counted: int = 0
    stop: Stop | None = None

    def after(self, rules: ConflictRules, latest: PlayedRound, players: Collection[str], tempo: Tempo) -> "Progress":
        """Take in one more round."""
        state, stop = latest.resolution.state, turning_point(rules, latest, players)
        if state is None or state.decided:
            return Progress(self.played + 1, self.counted, stop)
        quiet = tempo.rounds > 1 and is_quiet(rules, latest.before, state, players)
        played, counted = self.played + 1, self.counted if quiet else self.counted + 1
        if played < min(tempo.at_least, tempo.at_most, MOST_ROUNDS):
            return Progress(played, counted)
        if stop is None and counted >= tempo.rounds:
            stop = stop_for("tempo")
        elif stop is None and played >= MOST_ROUNDS:
            stop = stop_for("limit")
        elif stop is None and played >= tempo.at_most:
            stop = stop_for("gm")
        return Progress(played, counted, stop)


class Exchange(Struct, frozen=True):
    """The rounds played, of which the last may be waiting for an answer, and why there are no more."""

    rounds: tuple[PlayedRound, ...]
    stop: Stop

    @property
    def state(self) -> State | None:
        """The state after it all; None while a question is open."""
        return self.rounds[-1].resolution.state

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(event for played in self.rounds for event in played.resolution.events)


def play_exchange(
    rules: ConflictRules,
    state: State,
    inputs: Sequence[Inputs],
    dice: Callable[[int], RoundDice],
    players: Collection[str],
    tempo: Tempo,
) -> Exchange:
    """Play rounds until one brings a turning point.

    `inputs` are round by round: the first holds the declarations and plans, and any others the GM's overrides and
    rulings, and answers. `dice` gives each round's own, counting from 0. `players` are the ids of the players' pieces.
    """
    first = inputs[0] if inputs else Inputs()
    rounds: list[PlayedRound] = []
    progress = Progress()
    while progress.stop is None:
        index = progress.played
        given = inputs[index] if index < len(inputs) else Inputs()
        if index:
            given = replace(given, plans=_plans_carried_on(rules, state, first) | given.plans)
        rounds.append(PlayedRound(state, given, resolve(rules, state, given, dice(index))))
        progress = progress.after(rules, rounds[-1], players, tempo)
        state = rounds[-1].resolution.state or state
    return Exchange(tuple(rounds), progress.stop)


def _plans_carried_on(rules: ConflictRules, state: State, first: Inputs) -> dict[str, Values]:
    """Whoever sent anything for this exchange is not absent in its later rounds, and so follows their tactic."""
    senders = {piece for sent in (first.declarations, first.plans) for piece, what in sent.items() if what}
    return {
        piece.id: {"tactic": plan_of(rules, state, piece)["tactic"]} for piece in state.pieces if piece.id in senders
    }
