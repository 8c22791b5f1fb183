"""The one way in which orders are chosen for NPCs, absent players, plans and forecasts."""

from msgspec import Struct
from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.contract.tactics import ATTACKED, PLAIN, TARGET, USES_TACTICS, Intent
from engine.rounds.declaring import declarers_views
from engine.rounds.inputs import Declaration, Inputs
from engine.rounds.plans import CALLED_BACK, last_plan, life_line_crossed, plan_of, purse_of, ward_of
from engine.rounds.ranks import ARRIVING, is_npc
from engine.rounds.state import Piece, State
from engine.rounds.table import Table
from engine.rounds.targeting import SideTargets, declared_target
from engine.values import Readable, Values, flag, word


class Chosen(Struct, frozen=True):
    """What a piece will do in a round. `orders` may leave out parameters that have a default."""

    orders: Declaration
    plan: Values
    # The id of the foe that it is after, or "".
    target: str
    # What it could see when it chose.
    known: State


def choose_orders(rules: ConflictRules, state: State, inputs: Inputs) -> dict[str, Chosen]:
    """Return, by piece, everyone's orders: those declared, or else those that their tactic gives."""
    views = list(declarers_views(rules, state))
    plans = {piece.id: plan_of(rules, known, piece, inputs.plans.get(piece.id)) for piece, known in views}
    sides: dict[tuple[int, str], SideTargets] = {}

    def targets_of(piece: Piece, known: State) -> tuple[Piece, ...]:
        # Pieces that see the same things are given the very same state.
        key = (id(known), piece.side)
        if key not in sides:
            sides[key] = SideTargets(rules, known, piece.side, plans, inputs.declarations)
        return sides[key].of(piece)

    chosen = {}
    for piece, known in views:
        plan, declared = plans[piece.id], inputs.declarations.get(piece.id, ())
        tactic, target = word(plan, "tactic"), ""
        if declared and (tactic == PLAIN or not rules.plans_fill_orders):
            orders = declared
        elif not declared and _keeps_standing_order(rules, known, piece, plan, inputs.plans.get(piece.id, {})):
            orders = rules.standing_order(known, piece)
        elif tactic == PLAIN and not word(plan, "target"):
            orders = (rules.likely_order if flag(plan, "leaves_cover") else rules.standing_order)(known, piece)
        else:
            targets = targets_of(piece, known) if rules.picks_targets else ()
            ward, purse = ward_of(rules, known, piece, plan), purse_of(rules, piece, plan)
            intent = Intent(tactic, targets, ward, purse, plan, declared)
            if rules.plans_fill_orders:
                side = [each.id for each, _ in views if each.side == piece.side]
                sent = {key: inputs.declarations.get(key, ()) for key in side}
                intent = replace(intent, side_plans={key: plans[key] for key in side}, side_orders=sent)
            follow = rules.plain_blows if tactic == PLAIN else rules.follow_tactic
            orders, target = follow(known, piece, intent), targets[0].id if targets else ""
        chosen[piece.id] = Chosen(orders, plan, declared_target(orders) or target, known)
    return chosen


def _keeps_standing_order(rules: ConflictRules, known: State, piece: Piece, plan: Readable, sent: Readable) -> bool:
    """Someone in hiding stays there until told otherwise, and an absent player may have asked to keep out of it."""
    if piece.hidden and not flag(plan, "leaves_cover"):
        return True
    directed = word(sent, "tactic") or (is_npc(piece) and word(last_plan(piece), "tactic"))
    return not directed and rules.keeps_out_when_absent(known, piece)


def remember_round(rules: ConflictRules, table: Table, chosen: dict[str, Chosen]) -> None:
    """Note what the next round's tactics go by: targets, last attacks, and who has been called back."""
    arrived = [piece for piece in table.state.pieces if ARRIVING.of(piece) and not piece.hidden]
    # A fight of nothing but plain blows has nothing to remember.
    if not (arrived or USES_TACTICS.of(table.state) or any(each.plan["tactic"] != PLAIN for each in chosen.values())):
        return
    for piece in arrived:
        table.set_mark(piece, ARRIVING, None)
    for piece_id, each in chosen.items():
        before, after, attacked = table.opening.piece(piece_id), table.piece(piece_id), table.attacked.get(piece_id)
        if attacked:
            table.set_mark(after, ATTACKED, attacked)
        if target := attacked or each.target:
            table.set_mark(after, TARGET, target)
        if not is_npc(after) and (line := life_line_crossed(rules, before, after, each.plan)):
            table.set_mark(after, CALLED_BACK, line)
    table.settle()
