"""The chances of a test."""

from msgspec.structs import replace

from engine.contract.odds import Odds
from engine.dice.odds import distribution
from engine.dice.results import sum_of
from engine.dice.tree import Pool
from engine.systems.d6.abilities import skill_name
from engine.systems.d6.rolls import Test, is_critical_failure, modifiers_for, pool_for
from engine.values import Values
from engine.words import Text


def odds_of(sheet: Values, test: Test) -> Odds:
    """Return the chances of a character's test, with everything on their sheet counted."""
    pool, _ = pool_for(sheet, test)
    return pool_odds(skill_name(test.skill), pool, sum_of(modifiers_for(sheet, test)), test.difficulty)


def pool_odds(label: Text, pool: Pool, added: int, difficulty: int | None) -> Odds:
    """Return the chances that a pool, with `added` on top, meets a difficulty or fails critically."""
    spread = distribution(pool)
    odds = Odds.of(label, {} if spread.empty_pool else spread.chances, difficulty, added=added)
    fumble = sum(chance for total, chance in spread.chances.items() if is_critical_failure(total + added, difficulty))
    return replace(odds, success=0 if spread.empty_pool else odds.success, fumble=fumble)
