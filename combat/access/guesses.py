"""A guess at an attack's chances against a foe whose numbers are secret, made only from what the reader has seen.

It starts from a foe who defends as well as the attacker would, and moves with each total that has hit or missed.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import exp, prod

from msgspec.structs import replace

from campaigns.core.viewers import Viewer
from combat.access.encounters import onlooker_of, visible_results
from combat.fight import Fight
from engine.contract.odds import Odds
from engine.dice import Roll
from engine.odds import declaration_odds
from engine.rounds.audience import Onlooker, knows_numbers_of
from engine.rounds.declaring import visible_to
from engine.rounds.events import Event, seen_by
from engine.rounds.inputs import Declaration
from engine.rounds.state import SQUARE, Piece
from engine.words import message

RESULTS_REMEMBERED = 10
# The standard deviation, in points of difficulty, of foes around the starting guess.
_SPREAD = 4


@dataclass(frozen=True)
class Guess:
    """The chance of hitting a foe, and how many hits and misses on them it goes by."""

    chance: float
    foe: str
    hits: int
    misses: int


def guesses(
    viewer: Viewer, fight: Fight, piece: Piece, orders: Declaration, found: Sequence[Odds]
) -> list[Guess | None]:
    """Return a guess for each of the odds `found` that is an attack on an unknown defence, and None for the rest."""
    onlooker = onlooker_of(viewer, fight)
    in_sight = visible_to(fight.rules, fight.state, onlooker).pieces
    strangers = [other for other in in_sight if not onlooker.knows_numbers_of(other.id)]
    foes = [_aimed_at(odds, strangers) if odds.success is None and odds.reaching else None for odds in found]
    if not any(foes):
        return [None] * len(found)
    results = visible_results(viewer, fight.encounter).filter(retracted=False).reverse()[:RESULTS_REMEMBERED]
    seen = [event for result in results for event in seen_by(result.events, onlooker)]
    mirrored = _against_equals(fight, piece, orders, [foe for foe in foes if foe], onlooker)
    # Orders can depend on the target's gear, as disarming does, and then have no odds against a stand-in.
    equals = mirrored if len(mirrored) == len(found) else found
    return [
        _guess(odds, _difficulty(equal), foe, list(_attacks_on(foe, seen))) if foe else None
        for odds, equal, foe in zip(found, equals, foes, strict=True)
    ]


def _aimed_at(odds: Odds, pieces: Iterable[Piece]) -> Piece | None:
    """Return the piece that these odds are against, which their label names."""
    named = (p for p in pieces if odds.label.en.endswith(message("odds.against", name="", target=p.name).say("en")))
    return next(named, None)


def _against_equals(
    fight: Fight, piece: Piece, orders: Declaration, foes: Sequence[Piece], onlooker: Onlooker
) -> tuple[Odds, ...]:
    """Return the odds if each foe had the attacker's own sheet, and kept nothing of their own but their place."""
    state = fight.state
    for foe in foes:
        place = {key: value for key, value in foe.marks.items() if key == SQUARE.key}
        state = state.with_piece(replace(foe, sheet=piece.sheet, marks=place))
    informed = Onlooker(onlooker.badges.union(*(knows_numbers_of(foe.id) for foe in foes)))
    return declaration_odds(fight.rules, state, piece, orders, informed)


def _difficulty(odds: Odds) -> int:
    """Return the total that is reached as often as these odds succeed, or half the time if that is unknown."""
    if odds.target is not None or not odds.reaching:
        return odds.target or 0
    wanted = 0.5 if odds.success is None else odds.success
    return min(odds.reaching, key=lambda total: abs(odds.reaching[total] - wanted))


def _attacks_on(foe: Piece, seen: Iterable[Event]) -> Iterator[Roll]:
    """Yield the rolls that met the foe's hidden defence. Criticals and fumbles say nothing of it."""
    for event in seen:
        if event.message.arguments.get("target") == foe.name:
            for shown in event.rolls:
                roll = shown.roll
                if roll.success is not None and roll.target is None and not (roll.critical or roll.fumble):
                    yield roll


def _guess(odds: Odds, usual: int, foe: Piece, record: Sequence[Roll]) -> Guess:
    """Weigh each difficulty by how well it fits the record, and average the chances of reaching them."""
    totals = [usual, *(roll.total for roll in record)]
    weights = {
        difficulty: exp(-(((difficulty - usual) / _SPREAD) ** 2) / 2) * prod(_fit(roll, difficulty) for roll in record)
        for difficulty in range(min(totals) - 3 * _SPREAD, max(totals) + 3 * _SPREAD + 1)
    }
    chance = sum(weight * _reaching(odds.reaching, difficulty) for difficulty, weight in weights.items())
    hits = sum(bool(roll.success) for roll in record)
    whole = sum(weights.values())
    return Guess(chance / whole if whole else _reaching(odds.reaching, usual), foe.name, hits, len(record) - hits)


def _fit(roll: Roll, difficulty: int) -> float:
    """How likely the roll's outcome was against a difficulty. The edge is soft, as a defence is rolled or changes."""
    margin = max(-6.0, min(6.0, roll.total - difficulty + 0.5))
    hit = 1 / (1 + exp(-margin))
    return hit if roll.success else 1 - hit


def _reaching(reaching: Mapping[int, float], difficulty: int) -> float:
    return next((chance for total, chance in reaching.items() if total >= difficulty), 0)
