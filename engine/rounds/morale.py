"""Foes who give up: when a side of NPCs tests its morale, and what comes of failing."""

from collections.abc import Iterable, Mapping

from engine.contract.conflict import ConflictRules
from engine.contract.tactics import HOLD_GROUND, USES_TACTICS
from engine.fields import Field, choices
from engine.rounds.marks import Mark, word_mark
from engine.rounds.ranks import RANK, RANKS, YIELDED, is_leader, is_npc
from engine.rounds.state import GONE, Piece, State
from engine.rounds.table import Table
from engine.rounds.targets import foes
from engine.values import Readable, word
from engine.words import Text, message, text

RULE = "round.morale"
STEADY, SHAKY, FEARLESS = NERVES = ("steady", "shaky", "fearless")
SIDE_BREAKS = "round.morale-breaks"


def nerve_mark(side: str) -> Mark[str]:
    """Of the state: how a side stands up to its losses."""
    return word_mark(f"nerve_{side}", STEADY)


def nerve_field(side: str, name: Text) -> Field:
    label = message("round.nerve", side=name).as_text()
    return Field(nerve_mark(side).key, label, "choice", choices=choices("round.nerve-", *NERVES), rule=RULE)


def rank_field() -> Field:
    return Field(RANK.key, text("round.rank"), "choice", choices=choices("round.rank-", *RANKS), rule="round.minions")


def give_up(table: Table, piece: Piece, rule: str = RULE) -> None:
    """Take a piece that yields out of the fight."""
    table.set_mark(piece, GONE, True)
    table.set_mark(piece, YIELDED, True)
    table.tell(rule, "round.yields", piece=piece)


def check_morale(rules: ConflictRules, table: Table, plans: Mapping[str, Readable]) -> None:
    """At the end of a round, roll for each side that has cause to.

    Those in hiding are not counted and do not break, since either would give them away.
    """
    if not USES_TACTICS.of(table.state):
        return
    for side in dict.fromkeys(piece.side for piece in table.state.pieces):
        members = [piece for piece in table.state.pieces if piece.side == side and not piece.hidden]
        standing = [piece for piece in members if rules.is_active(piece)]
        nerve = nerve_mark(side).of(table.state)
        if nerve == FEARLESS or not standing or not all(map(is_npc, members)):
            continue
        if not (_has_cause(rules, table.opening, members) and foes(rules, table.state, standing[0])):
            continue
        roller = max(standing, key=lambda piece: (is_leader(piece), rules.steadiness(piece)))
        # Keyed to the side, so that who happens to be left to roll it brings no new dice.
        with table.turn_of(f"side:{side}"):
            if rules.morale_roll(table, roller, shaky=nerve == SHAKY).success:
                table.tell(RULE, "round.morale-holds", piece=roller)
            else:
                table.tell(RULE, SIDE_BREAKS, piece=roller)
                _scatter(rules, table, standing, plans)


def _has_cause(rules: ConflictRules, opening: State, members: list[Piece]) -> bool:
    """Its leader has just fallen, or it has just lost someone and is down to half or less."""
    lost = [piece for piece in members if not rules.is_active(piece)]
    just_lost = [piece for piece in lost if rules.is_active(opening.piece(piece.id))]
    return any(map(is_leader, just_lost)) or (bool(just_lost) and 2 * len(lost) >= len(members))


def _scatter(rules: ConflictRules, table: Table, pieces: Iterable[Piece], plans: Mapping[str, Readable]) -> None:
    state = table.state
    for piece in pieces:
        if is_leader(piece) and word(plans.get(piece.id, {}), "tactic") == HOLD_GROUND:
            table.tell(RULE, "round.leader-stays", piece=piece)
        elif rules.can_flee(state, piece):
            table.set_mark(piece, GONE, True)
            table.tell(RULE, "round.runs", piece=piece)
        else:
            give_up(table, piece)
