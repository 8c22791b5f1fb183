"""What an expression usually comes to, for weighing one weapon against another."""

from functools import lru_cache

from engine.dice import KeyedDice, parse, roll
from engine.dice.odds import distribution
from engine.dice.odds_cost import is_affordable


@lru_cache(maxsize=1024)
def average(written: str) -> float:
    """Return the mean of a number or some dice. Where that would take too long, one fixed throw stands in for it."""
    expression = parse(written, needs_dice=False)
    if is_affordable(expression.tree):
        return distribution(expression.tree).mean
    return roll(expression, KeyedDice(b"average").at(written)).total
