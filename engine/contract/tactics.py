"""What a system is told when it chooses orders for a piece that has none."""

from msgspec import Struct

from engine.rounds.inputs import Declaration
from engine.rounds.marks import flag_mark, word_mark
from engine.rounds.state import Piece
from engine.values import Values
from engine.words import Text

PRESS, KEEP_DISTANCE, PROTECT, HOLD_GROUND, GET_AWAY, PLAIN = TACTICS = (
    "press",
    "keep_distance",
    "protect",
    "hold_ground",
    "get_away",
    "plain",
)

# Of the state. Without it, whoever has chosen no tactic deals plain blows, and nobody tests morale.
USES_TACTICS = flag_mark("uses_tactics")
# The id of the foe that a piece is after. It is that piece's secret.
TARGET = word_mark("target")
# The id of whoever a piece last attacked, which everyone saw.
ATTACKED = word_mark("attacked")


class Resource(Struct, frozen=True):
    """Something that a tactic may spend, such as power or hero points.

    One that `returns` with rest is spent freely. Any other is spent only if the piece's plan opens it, which by
    default is so for the NPCs that are not minions, and only where `npcs_spend`.
    """

    key: str
    label: Text
    returns: bool = False
    npcs_spend: bool = True


class Intent(Struct, frozen=True):
    """What a piece means to do this round."""

    tactic: str
    # The foes in sight, in the order that its target rule prefers them.
    targets: tuple[Piece, ...] = ()
    # The ally to stay by, when the tactic is to protect one.
    ward: Piece | None = None
    # The keys of the resources that it may spend.
    purse: frozenset[str] = frozenset()
    # The whole plan, for a system that adds fields of its own.
    plan: Values = {}
    # Where `plans_fill_orders`, the orders that were declared outright.
    declared: Declaration = ()
    # There too, by piece: the plans of everyone on its side, and the orders that they declared.
    side_plans: dict[str, Values] = {}
    side_orders: dict[str, Declaration] = {}

    @property
    def target(self) -> Piece | None:
        return self.targets[0] if self.targets else None
