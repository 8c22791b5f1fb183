"""An exchange as the GM previews it: its rounds played in a row, and where each override, ruling and answer falls.

Everything that people put into an exchange is stored on its first round, so that nothing is left behind on a round that
is cut. A place in a later round, be it a roll's address or a ruling's moment, has that round's number in front: `r3:`.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.dice import RoundDice
from engine.rounds.events import Event
from engine.rounds.exchanges import MOST_ROUNDS, Tempo, play_exchange
from engine.rounds.inputs import Inputs, Override, Ruling
from engine.rounds.loop import Resolution
from engine.rounds.state import State
from engine.rounds.turning_points import PlayedRound, Stop
from engine.words import Text

_LATER = re.compile(r"r([0-9]{1,9}):(.*)", re.DOTALL)


def place_in(number: int, place: str, *, first: int) -> str:
    """Name a place of round `number` within the exchange that opens with round `first`."""
    return place if number == first else f"r{number}:{place}"


def round_and_place(named: str, *, first: int) -> tuple[int, str]:
    """Undo `place_in`."""
    later = _LATER.fullmatch(named)
    return (int(later[1]), later[2]) if later else (first, named)


def inputs_of_round(number: int, sent: Inputs, *, first: int) -> Inputs:
    """Pick one round's inputs out of all that was sent for an exchange. Only the first has declarations and plans."""

    def own(named: str) -> str | None:
        its_round, place = round_and_place(named, first=first)
        return place if its_round == number else None

    return replace(
        sent if number == first else Inputs(),
        overrides=tuple(replace(each, address=place) for each in sent.overrides if (place := own(each.address))),
        rulings=tuple(replace(each, moment=place) for each in sent.rulings if (place := own(each.moment))),
        answers={place: choice for address, choice in sent.answers.items() if (place := own(address))},
    )


@dataclass(frozen=True)
class PreviewedRound:
    number: int
    title: Text
    # Its rolls have the addresses that they go by within the exchange.
    events: tuple[Event, ...]
    played: PlayedRound


@dataclass(frozen=True)
class Preview:
    sent: Inputs
    rounds: tuple[PreviewedRound, ...]
    stop: Stop

    def round(self, number: int) -> PreviewedRound | None:
        return next((each for each in self.rounds if each.number == number), None)

    @cached_property
    def resolution(self) -> Resolution:
        """The whole exchange as if it were one round."""
        opening, last = self.rounds[0], self.rounds[-1]
        question = last.played.resolution.question
        if question:
            question = replace(question, address=place_in(last.number, question.address, first=opening.number))
        return replace(
            opening.played.resolution,
            events=tuple(event for each in self.rounds for event in each.events),
            state=last.played.resolution.state,
            question=question,
            lost=tuple(self._lost()),
        )

    @property
    def can_go_on(self) -> bool:
        state = self.resolution.state
        return state is not None and not state.decided and len(self.rounds) < MOST_ROUNDS

    def _lost(self) -> Iterator[Override | Ruling | str]:
        """Yield what points at something that no longer happens, or at a round which the exchange does not reach."""
        first = self.rounds[0].number

        def lost_in(number: int) -> Sequence[object] | None:
            reached = self.round(number)
            return reached.played.resolution.lost if reached else None

        for override in self.sent.overrides:
            number, address = round_and_place(override.address, first=first)
            if (lost := lost_in(number)) is None or replace(override, address=address) in lost:
                yield override
        for ruling in self.sent.rulings:
            number, moment = round_and_place(ruling.moment, first=first)
            if (lost := lost_in(number)) is None or replace(ruling, moment=moment) in lost:
                yield ruling
        for answered in self.sent.answers:
            number, address = round_and_place(answered, first=first)
            if (lost := lost_in(number)) is None or address in lost:
                yield answered


@dataclass(frozen=True)
class Setting:
    """What an exchange is played from. Only the digest is compared, since it covers the rest."""

    digest: str
    rules: ConflictRules = field(compare=False)
    state: State = field(compare=False)
    sent: Inputs = field(compare=False)
    # Round by round.
    dice: Sequence[RoundDice] = field(compare=False)
    players: Collection[str] = field(compare=False)
    tempo: Tempo = field(compare=False)


@lru_cache(maxsize=32)
def preview_of(setting: Setting) -> Preview:
    """Play an exchange. It is cached so that it can be played before the lock is taken, and used under it."""
    rules, first = setting.rules, setting.state.round
    exchange = play_exchange(
        rules,
        setting.state,
        [inputs_of_round(first + index, setting.sent, first=first) for index in range(len(setting.dice))],
        lambda index: setting.dice[index],
        setting.players,
        setting.tempo,
    )
    rounds = (
        PreviewedRound(number, rules.round_title(played.before), _addressed(played, number, first), played)
        for number, played in enumerate(exchange.rounds, first)
    )
    return Preview(setting.sent, tuple(rounds), exchange.stop)


def _addressed(played: PlayedRound, number: int, first: int) -> tuple[Event, ...]:
    def addressed(event: Event) -> Event:
        rolls = tuple(replace(each, address=place_in(number, each.address, first=first)) for each in event.rolls)
        return replace(event, rolls=rolls)

    return tuple(addressed(event) if event.rolls and number != first else event for event in played.resolution.events)
