"""A piece's plan in the open round: what can be sent for it, and what it stands at."""

from msgspec.structs import replace

from combat.fight import Fight
from engine.contract.tactics import USES_TACTICS
from engine.fields import Field, Problem
from engine.rounds.declaring import known_to
from engine.rounds.inputs import Declaration, with_usual_parameters
from engine.rounds.plans import PLAN, last_plan, plan_fields, plan_problems
from engine.rounds.state import Piece, State
from engine.rounds.tactics import choose_orders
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


def state_with_sent_plans(fight: Fight) -> State:
    """Return the state with this round's plans already written on their pieces."""
    pieces = (
        # A forecast would take a call back after this round for one after every round.
        _with_sent_plan(fight, piece, without="call_back_now") if sent_plan(fight, piece) else piece
        for piece in fight.state.pieces
    )
    return replace(fight.state, pieces=tuple(pieces))


def orders_by_tactic(fight: Fight, piece: Piece) -> Declaration:
    """Return the orders that the piece's tactic gives, whatever its sheet says to do while its player is absent."""
    present = sent_plan(fight, piece) | {"tactic": fight.chosen[piece.id].plan["tactic"]}
    inputs = replace(fight.inputs, plans=fight.inputs.plans | {piece.id: present})
    return with_usual_parameters(fight.offer(piece), choose_orders(fight.rules, fight.state, inputs)[piece.id].orders)


def plans_matter(fight: Fight) -> bool:
    """Say whether players are asked for a plan: the fight uses tactics, or plays several rounds at a time."""
    return fight.rules.can_be_forecast and (USES_TACTICS.of(fight.stored) or fight.campaign.tempo > 1)


def _with_sent_plan(fight: Fight, piece: Piece, without: str = "") -> Piece:
    """Return the piece as if the round had already written on it the plan that has been sent."""
    sent = {
        key: value for key, value in sent_plan(fight, piece).items() if key != without and not isinstance(value, tuple)
    }
    return replace(piece, marks=piece.marks | {PLAN.key: (last_plan(piece) | sent,)})
