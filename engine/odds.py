"""The odds of a declaration, as one reader may know them."""

from engine.contract.conflict import ConflictRules
from engine.contract.odds import Odds
from engine.dice import DiceError
from engine.rounds.audience import Onlooker
from engine.rounds.declaring import complete, declaration_problems, known_to, visible_to
from engine.rounds.inputs import Declaration
from engine.rounds.state import Piece, State


def declaration_odds(
    rules: ConflictRules, state: State, piece: Piece, orders: Declaration, onlooker: Onlooker
) -> tuple[Odds, ...]:
    """Return the odds of each roll that the orders call for.

    There are none for orders that have problems or too many dice, or for a reader who does not know the piece's
    numbers.
    """
    if not onlooker.knows_numbers_of(piece.id) or declaration_problems(rules, state, piece, orders):
        return ()
    known = known_to(rules, state, piece)
    seen = visible_to(rules, known, onlooker)
    if seen.find(piece.id) is None:
        return ()
    try:
        return rules.odds(seen, piece, complete(rules, known, piece, orders), onlooker) or ()
    except DiceError:
        return ()
