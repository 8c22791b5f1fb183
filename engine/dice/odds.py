"""The exact distribution of an expression, worked out by icepool with whole-number weights."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from math import comb, sqrt
from threading import Lock
from typing import TypeAlias

import icepool  # type: ignore[import-untyped]
from msgspec import Struct

from engine.dice import odds_cost
from engine.dice.errors import DiceError
from engine.dice.rolling import kept_places
from engine.dice.tree import Handful, Node, Number, Pool, Product, Quotient, Rank, Sum, TargetDie

Weights: TypeAlias = "icepool.Die[int]"
_ONE_AT_A_TIME = Lock()


class Distribution(Struct, frozen=True):
    """The chance of each total, lowest first.

    When `open_ended`, higher totals can be rolled too: each handful's explosions are followed until the chance of
    going on is below `odds_cost.NEGLIGIBLE`. With an `empty_pool` the roll fails whatever its total.
    """

    chances: Mapping[int, float]
    open_ended: bool = False
    empty_pool: bool = False

    @property
    def mean(self) -> float:
        return sum(total * chance for total, chance in self.chances.items())

    @property
    def deviation(self) -> float:
        mean = self.mean
        return sqrt(sum((total - mean) ** 2 * chance for total, chance in self.chances.items()))

    def percentile(self, share: float) -> int:
        """Return the lowest total that at least this share of rolls do not pass."""
        reached = 0.0
        for total, chance in self.chances.items():
            if (reached := reached + chance) >= share - odds_cost.NEGLIGIBLE:
                return total
        return max(self.chances)


@lru_cache(maxsize=128)
def distribution(node: Node) -> Distribution:
    """Work out the chance of each total. Raises `DiceError` at once for an expression that would take too long."""
    if not odds_cost.is_affordable(node):
        raise DiceError("too-large-for-odds")
    evaluator = _Evaluator()
    # icepool's table of binomials is not safe to fill from two threads, and would otherwise grow without end.
    with _ONE_AT_A_TIME:
        weights = evaluator.weights(node)
        icepool.math.comb_row_cache.clear()
    return Distribution(chances_of(weights), evaluator.open_ended, evaluator.empty_pool)


def chances_of(weights: Weights) -> dict[int, float]:
    """Turn whole-number weights into chances that add up to 1."""
    whole = weights.denominator()
    return {total: weight / whole for total, weight in weights.items() if weight}


def picked_die(sides: int, rank: Rank) -> Weights:
    """Return the weights of the lowest, middle or highest of three dice, before any explosion."""

    def at_most(face: int) -> int:
        """Count the ways that three dice can fall with the picked one at most this face."""
        two_or_more = face**2 * (3 * sides - 2 * face)
        return {"high": face**3, "middle": two_or_more, "low": sides**3 - (sides - face) ** 3}[rank]

    return icepool.Die({face: at_most(face) - at_most(face - 1) for face in range(1, sides + 1)})


class _Evaluator:
    """Works out a node's weights, and notes on the way whether it is open-ended or has an empty pool."""

    def __init__(self) -> None:
        self.open_ended = self.empty_pool = False

    def weights(self, node: Node) -> Weights:
        match node:
            case Number():
                return icepool.Die([node.value])
            case Handful():
                return self.handful(node)
            case TargetDie():
                depth = odds_cost.explosion_depth(odds_cost.target_die_top_chance(node))
                self.open_ended = True
                return _with_explosions(picked_die(node.sides, node.rank), depth, successes=None)
            case Pool():
                count, kept = node.test + node.bonus, max(0, node.test - node.penalty)
                self.empty_pool = self.empty_pool or not kept
                return _kept(icepool.Die(range(1, 7)), count, range(count - kept, count), successes=None)
            case Product():
                return self.weights(node.left) * self.weights(node.right)
            case Quotient():
                return self.weights(node.dividend) // node.divisor
            case Sum():
                total: Weights = icepool.Die([0])
                for sign, term in node.terms:
                    total = total + self.weights(term) if sign > 0 else total - self.weights(term)
                return total

    def handful(self, handful: Handful) -> Weights:
        die, chance = _rerolled(handful), odds_cost.top_chance(handful)
        self.open_ended = self.open_ended or bool(chance)
        if not handful.select:
            depth = odds_cost.explosion_depth(chance, handful.count)
            return _summed(_with_explosions(die, depth, handful.successes), handful.count)
        if chance:
            return _kept_among_explosions(die, handful)
        return _kept(die, handful.count, kept_places(handful.count, *handful.select), handful.successes)


def _rerolled(handful: Handful) -> Weights:
    """Return the weights of one die once its rerolls are done."""
    faces = range(handful.low, handful.high + 1)
    final = {face for face in faces if not any(face in span for span in handful.reroll)}
    standing = {face for face in final if not any(face in span for span in handful.reroll_once)}
    again = len(faces) - len(standing)
    die: Weights = icepool.Die({face: again + len(final) if face in standing else again for face in final})
    return die.simplify()


def _face_value(face: int, successes: range | None) -> int:
    return face if successes is None else int(face in successes)


def _with_explosions(die: Weights, depth: int, successes: range | None) -> Weights:
    """Return the weights of a die and those that it explodes into. The last one stands even on its top face."""
    top, whole = die.max_outcome(), die.denominator()
    worth: Counter[int] = Counter()
    for face, weight in die.items():
        if face != top:
            worth[_face_value(face, successes)] += weight
    step, again = _face_value(top, successes), die.quantity(top)
    weights = Counter({step * (depth + 1): again ** (depth + 1)})
    for explosions in range(depth + 1):
        scale = again**explosions * whole ** (depth - explosions)
        for value, weight in worth.items():
            weights[step * explosions + value] += weight * scale
    return icepool.Die(+weights)


def _summed(die: Weights, count: int) -> Weights:
    if count == 1:
        return die
    half = _summed(die, count // 2)
    return half + half + die if count % 2 else half + half


def _kept(die: Weights, count: int, places: range, successes: range | None) -> Weights:
    """Return the weights of the total of the dice at `places`, counting from the lowest."""
    if not places:
        return icepool.Die({0: die.denominator() ** count})
    kept = die.pool([int(place in places) for place in range(count)])
    # The library's shared evaluator remembers every pool for good, and these are typed by anyone.
    evaluator = icepool.evaluator.SumEvaluator({face: _face_value(face, successes) for face in die.outcomes()})
    return evaluator.evaluate(kept)


def _kept_among_explosions(die: Weights, handful: Handful) -> Weights:
    """Return the weights of exploding dice of which only some are kept.

    Each explosion is a die of its own, so the pool ends as `count` lower faces under some number of top ones.
    """
    assert handful.select
    count, top, most = handful.count, handful.high, odds_cost.most_explosions(handful)
    lower: Weights = icepool.Die({face: weight for face, weight in die.items() if face != top})
    pools: dict[range, Weights] = {}
    weights: Counter[int] = Counter()
    for tops in range(most + 1):
        places = kept_places(count + tops, *handful.select)
        below = range(min(count, places.start), min(count, places.stop))
        if below not in pools:
            pools[below] = _kept(lower, count, below, handful.successes)
        ways = comb(count + tops - 1, tops) * die.quantity(top) ** tops * die.denominator() ** (most - tops)
        added = (len(places) - len(below)) * _face_value(top, handful.successes)
        for total, weight in pools[below].items():
            weights[total + added] += weight * ways
    return icepool.Die(weights)
