"""An order's chances in a word."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer
from campaigns.odds.display import OddsView
from combat.access.guesses import Guess, guesses
from combat.access.odds import orders_odds
from combat.fight import Fight
from engine.rounds.inputs import Declaration
from engine.rounds.state import Piece


@dataclass(frozen=True)
class OrderChance(OddsView):
    """One roll's odds, with a guess where its difficulty is a foe's secret."""

    guess: Guess | None

    @property
    def word(self) -> str:
        """Blank when there is nothing to go by."""
        chance = self.guess.chance if self.guess else self.odds.success
        return "" if chance is None else chance_in_a_word(chance)

    @property
    def in_ten(self) -> int:
        """The guess in tenths. It is never sure either way."""
        return min(9, max(1, round(10 * self.guess.chance))) if self.guess else 0


def order_chances(viewer: Viewer, fight: Fight, piece: Piece, orders: Declaration) -> list[OrderChance]:
    found = orders_odds(viewer, fight, piece, orders)
    return list(map(OrderChance, found, guesses(viewer, fight, piece, orders, found)))


def chance_in_a_word(chance: float) -> str:
    words = ((0.85, _("Very likely")), (0.65, _("Likely")), (0.35, _("Could go either way")), (0.15, _("Unlikely")))
    return next((word for least, word in words if chance >= least), _("A long shot"))
