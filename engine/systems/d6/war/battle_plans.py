"""Battle plans: which one a side follows, and how its leaders share out the orders that the plan wants given."""

from collections.abc import Mapping

from engine.contract.tactics import PLAIN, USES_TACTICS
from engine.rounds.inputs import NO_ORDER, Declaration, Order
from engine.rounds.plans import last_plan
from engine.rounds.state import Piece, State
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.fog import seen_by_side
from engine.systems.d6.war.forms import orders_allowed
from engine.systems.d6.war.ground import Ground
from engine.systems.d6.war.house_rules import Catalogues
from engine.systems.d6.war.marks import FIGHTS_ON, HOME_SIDE, WORKS
from engine.systems.d6.war.orders import KINDS, obstacles, preview_gate_order
from engine.systems.d6.war.parley import GIVE_UP
from engine.systems.d6.war.planned_orders import ADVANCE, HOLD, SKIRMISH, STORM, WITHDRAW, Planner
from engine.systems.d6.war.turning_points import stalls_so_far
from engine.systems.d6.war.units import is_commander, is_present, is_unit
from engine.values import word

PLANS = (ADVANCE, HOLD, SKIRMISH, STORM, WITHDRAW, PLAIN)


def commander_of(state: State, side: str) -> Piece | None:
    return next((p for p in state.pieces if p.side == side and is_commander(p) and is_present(p)), None)


def usual_plan(catalogues: Catalogues, state: State, leader: Piece) -> str:
    """Return the plan of a leader who has chosen none. A lieutenant's is their commander's."""
    commander = commander_of(state, leader.side)
    if commander and (chosen := word(last_plan(commander), "tactic")) in PLANS:
        return chosen
    return natural_plan(catalogues, state, leader.side) if USES_TACTICS.of(state) else PLAIN


def natural_plan(catalogues: Catalogues, state: State, side: str) -> str:
    """Hold one's own walls or field works, storm the enemy's walls, and otherwise advance. Only one side holds."""
    ground = Ground(catalogues, state)
    walled = [each for each in ground.camps if ground.has_walls(each)]
    if walled:
        keeper = HOME_SIDE.of(state) if HOME_SIDE.of(state) in walled else walled[-1]
        return HOLD if side == keeper else STORM
    dug_in = any(WORKS.of(piece) for piece in state.pieces if piece.side == side)
    return HOLD if dug_in and HOME_SIDE.of(state) == side else ADVANCE


def fill_orders(
    catalogues: Catalogues, state: State, side: str, plan: str, declared: Mapping[str, Declaration]
) -> dict[str, Declaration]:
    """Return the orders of each of a side's leaders: those declared, with the plan's in the slots left empty."""
    staff = [p for p in state.pieces if p.side == side and not is_unit(p) and is_present(p)]
    lists = {leader.id: _padded(declared.get(leader.id, ()), orders_allowed(leader)) for leader in staff}
    given = [order for orders in lists.values() for order in orders if order.action]
    seen = seen_by_side(catalogues, state, side)
    view = BattleView(catalogues, seen)
    if not given and _gives_up(view, state, side, plan):
        return {leader.id: (Order(GIVE_UP.key),) if is_commander(leader) else () for leader in staff}
    if all(order.action != GIVE_UP.key for order in given):
        _share_out(view, Planner(BattleView(catalogues, seen), side, plan), staff, lists)
    return {key: _trimmed(orders) for key, orders in lists.items()}


def is_beaten(view: BattleView, side: str) -> bool:
    """Say whether an army has only crews left before a fort, or a third of its units against twice as many."""
    army = [unit for unit in view.units.values() if unit.side == side]
    left = [unit for unit in army if unit.fighting]
    foes = [unit for unit in view.units.values() if unit.side != side and unit.fighting and not unit.piece.hidden]
    if not any(unit.morale in ("routed", "destroyed") for unit in army):
        return False
    if all(unit.engines for unit in left) and any(view.ground.fort_at(foe.square) for foe in foes):
        return True
    return 3 * len(left) <= len(army) and len(foes) >= 2 * len(left)


def note_defiance(battle: BattleRound) -> None:
    """As a round of orders opens, remember who fights on though beaten, so that their plan leaves it to them."""
    if not USES_TACTICS.of(battle.ground):
        return
    for leader in list(battle.leaders.values()):
        if is_commander(leader) and is_present(leader) and is_beaten(battle, leader.side):
            battle.mark_leader(leader, FIGHTS_ON, True)
    battle.table.settle()


def _gives_up(view: BattleView, state: State, side: str, plan: str) -> bool:
    """Any plan but to hold gives up when the army is first beaten, or when the battle stalls twice running.

    Both come straight after a turning point, so the commander always has the chance to order otherwise.
    """
    commander = commander_of(state, side)
    if plan == HOLD or commander is None or not USES_TACTICS.of(state):
        return False
    return stalls_so_far(state) >= 2 or (not FIGHTS_ON.of(commander) and is_beaten(view, side))


def _share_out(view: BattleView, planner: Planner, staff: list[Piece], lists: dict[str, list[Order]]) -> None:
    """Put the most pressing orders in the empty slots, the commander's first."""
    given = [order for orders in lists.values() for order in orders if order.action in KINDS]
    for order in given:
        if unit := view.units.get(word(order.parameters, "unit")):
            preview_gate_order(view, unit, order)
    if all(order.action for orders in lists.values() for order in orders):
        return
    staff = sorted(staff, key=lambda leader: not is_commander(leader))
    for choices in planner.wishes(leaving_out={word(order.parameters, "unit") for order in given}):
        free = [leader for leader in staff if NO_ORDER in lists[leader.id]]
        if not free:
            return
        orders, unit = lists[free[0].id], view.units[word(choices[0].parameters, "unit")]
        legal = (o for o in choices if not any(obstacles(view, unit, o, from_commander=is_commander(free[0]))))
        if chosen := next(legal, None):
            orders[orders.index(NO_ORDER)] = chosen


def _padded(orders: Declaration, length: int) -> list[Order]:
    return [order if order.action else NO_ORDER for order in orders] + [NO_ORDER] * (length - len(orders))


def _trimmed(orders: list[Order]) -> Declaration:
    while orders and not orders[-1].action:
        orders.pop()
    return tuple(orders)
