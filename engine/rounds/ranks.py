"""What a piece is to the fight: a player's character, or an NPC who may be a leader or a minion."""

from engine.rounds.marks import flag_mark, word_mark
from engine.rounds.state import Piece

# A hero is a player's character, or anyone in a fight that gives no ranks. Heroes never test morale.
HERO, ORDINARY, LEADER, MINION = RANKS = ("hero", "ordinary", "leader", "minion")
RANK = word_mark("rank", HERO)
# Of a piece that is gone: it gave itself up, and did not get away.
YIELDED = flag_mark("yielded")
# It has joined a fight that was already under way, and has yet to play a round.
ARRIVING = flag_mark("arriving")


def is_npc(piece: Piece) -> bool:
    return RANK.of(piece) != HERO


def is_leader(piece: Piece) -> bool:
    """Everyone can tell who leads."""
    return RANK.of(piece) == LEADER


def is_minion(piece: Piece) -> bool:
    return RANK.of(piece) == MINION
