"""The battle plan as its side reads it: what it is, and which orders it will give."""

from dataclasses import dataclass

from django.utils.translation import get_language
from msgspec.structs import replace

from combat.fight import Fight
from engine.contract.tactics import PLAIN
from engine.rounds.inputs import Declaration, Inputs, Order
from engine.rounds.state import Piece
from engine.rounds.tactics import choose_orders
from engine.systems.d6 import war
from engine.values import Values, word
from engine.words import text


@dataclass(frozen=True)
class Planned:
    """A side's plan, and the orders that it adds to one leader's own."""

    key: str
    orders: tuple[Order, ...]

    @property
    def name(self) -> str:
        return text(f"war.plan-{self.key}").say(get_language())

    @property
    def help(self) -> str:
        return text(f"war.plan-help-{self.key}").say(get_language())

    @property
    def is_set(self) -> bool:
        return self.key != PLAIN

    @property
    def gives_up(self) -> bool:
        return any(order.action == war.GIVE_UP.key for order in self.orders)


def planned_for(fight: Fight, leader: Piece, draft: Declaration | None = None, plan: Values | None = None) -> Planned:
    """Work out what the plan will order for a leader, as things stand or with a draft in place of what is sealed."""
    inputs = fight.inputs
    if draft is not None:
        plans = inputs.plans | {leader.id: inputs.plans.get(leader.id, {}) | (plan or {})}
        inputs = replace(inputs, declarations=inputs.declarations | {leader.id: draft}, plans=plans)
    chosen = (
        fight.chosen if draft is None else choose_orders(fight.rules, fight.state, _own_side(fight, leader, inputs))
    )
    commander = war.commander_of(fight.state, leader.side) or leader
    own = inputs.declarations.get(leader.id, ())
    orders = chosen[leader.id].orders if fight.state.phase == war.ORDERS else ()
    added = (order for slot, order in enumerate(orders) if order.action and not (slot < len(own) and own[slot].action))
    return Planned(word(chosen.get(commander.id, chosen[leader.id]).plan, "tactic"), tuple(added))


def _own_side(fight: Fight, leader: Piece, inputs: Inputs) -> Inputs:
    """Give every other side no plan, so that no time is spent on working theirs out."""
    others: dict[str, Values] = {key: {"tactic": PLAIN} for key, p in fight.declarers.items() if p.side != leader.side}
    return replace(inputs, plans=inputs.plans | others)
