"""A piece's plan in the open round: what can be sent for it, and what it stands at."""

from msgspec.structs import replace

from combat.fight import Fight
from engine.fields import Field, Problem
from engine.rounds.declaring import known_to
from engine.rounds.plans import PLAN, last_plan, plan_fields, plan_problems
from engine.rounds.state import Piece
from engine.values import Readable, Values


def sent_plan(fight: Fight, piece: Piece) -> Values:
    """Return the part of the piece's plan that has been sent in this round."""
    return fight.inputs.plans.get(piece.id, {})


def fields_of_plan(fight: Fight, piece: Piece) -> tuple[Field, ...]:
    """Describe the plan that can be sent for a piece. Each field's `initial` is its value as things stand."""
    known, played = known_to(fight.rules, fight.state, piece), piece.id in fight.live_players
    return plan_fields(fight.rules, known, _with_sent_plan(fight, piece), for_player=played)


def problems_of_plan(fight: Fight, piece: Piece, plan: Readable) -> list[Problem]:
    """List why these values cannot be laid over the piece's plan."""
    if not plan:
        return []
    known, played = known_to(fight.rules, fight.state, piece), piece.id in fight.live_players
    return plan_problems(fight.rules, known, _with_sent_plan(fight, piece), plan, for_player=played)


def _with_sent_plan(fight: Fight, piece: Piece) -> Piece:
    """Return the piece as if the round had already written on it the plan that has been sent."""
    sent = {key: value for key, value in sent_plan(fight, piece).items() if not isinstance(value, tuple)}
    return replace(piece, marks=piece.marks | {PLAN.key: (last_plan(piece) | sent,)})
