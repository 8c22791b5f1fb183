"""An order of play that is rolled once and holds for the whole fight."""

from collections.abc import Callable, Sequence
from itertools import groupby

from engine.dice import Roll
from engine.rounds.audience import knows_numbers_of
from engine.rounds.marks import number_mark
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.rounds.turns import roll_off

INITIATIVE = number_mark("initiative")
# A piece's place among those with the same initiative, from 0.
TIE = number_mark("tie")


def lasting_order(
    table: Table,
    fighting: Sequence[str],
    roll: Callable[[Piece], Roll],
    *,
    rule: str,
    phrase: str,
    roll_off_sides: int,
    tie_breakers: Callable[[Piece], tuple[int, ...]] = lambda piece: (),
) -> list[str]:
    """Return piece ids in order of play, rolling initiative for those who have just joined.

    `phrase` takes `piece` and `total`, and needs a `-veiled` form without the total.
    """
    newcomers = [piece_id for piece_id in fighting if not INITIATIVE.is_set(table.piece(piece_id))]
    for piece in map(table.piece, newcomers):
        total = roll(piece).total
        table.set_mark(piece, INITIATIVE, total)
        table.tell(rule, phrase, piece=piece, total=total, secrets={"total": knows_numbers_of(piece.id)}, minor=True)

    def standing(piece: Piece) -> tuple[int, ...]:
        return INITIATIVE.of(piece), *tie_breakers(piece)

    rolled = [piece for piece in table.state.pieces if INITIATIVE.is_set(piece)]
    order: list[str] = []
    for _, group in groupby(sorted(rolled, key=standing, reverse=True), standing):
        tied = sorted(group, key=TIE.of)
        if len(tied) > 1 and any(piece.id in newcomers for piece in tied):
            # Those who were already fighting keep their order among themselves.
            veterans = iter([piece for piece in tied if piece.id not in newcomers])
            rolled_off = roll_off(table, tied, rule, roll_off_sides)
            tied = [piece if piece.id in newcomers else next(veterans) for piece in rolled_off]
            for place, piece in enumerate(tied):
                table.set_mark(piece, TIE, place)
        order += (piece.id for piece in tied)
    table.settle()
    return order
