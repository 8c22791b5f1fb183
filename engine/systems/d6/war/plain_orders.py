"""How a forecast leads an army: steady whoever wavers, attack what is in reach, and otherwise close in."""

from collections.abc import Iterator

from engine.rounds.inputs import Declaration, Order
from engine.rounds.state import Piece
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.orders import GATE, obstacles
from engine.systems.d6.war.units import Unit, is_commander, is_present
from engine.values import Values, word

_URGENCY = ("charge", "attack", "organise", "bombard", "batter", "scale", "run", "move", "rally")


def plain_orders(view: BattleView, leader: Piece, limit: int) -> Declaration:
    """Choose a leader's orders. A side's leaders deal its units out among them, and each gives the most pressing."""
    staff = [each.id for each in view.leaders.values() if each.side == leader.side and is_present(each)]
    units = [unit for unit in view.units.values() if unit.side == leader.side and unit.on_field]
    wanted = []
    for unit in units[staff.index(leader.id) :: len(staff)]:
        options = (Order(action, {"unit": unit.id, **given}) for action, given in _options(view, unit))
        possible = (o for o in options if not any(obstacles(view, unit, o, from_commander=is_commander(leader))))
        if (order := next(possible, None)) and not _is_under_way(unit, order):
            wanted.append(order)
    return tuple(sorted(wanted, key=lambda order: _URGENCY.index(order.action))[:limit])


def _is_under_way(unit: Unit, order: Order) -> bool:
    standing = unit.order
    return standing.action == order.action and word(standing.parameters, "square") == word(order.parameters, "square")


def _options(view: BattleView, unit: Unit) -> Iterator[tuple[str, Values]]:
    if unit.morale != "organised":
        yield "rally" if unit.morale == "routed" else "organise", {}
    foe = view.nearest_foe(unit)
    if unit.engines:
        for mark in (foe.id, GATE) if foe else (GATE,):
            yield "bombard", {"target": mark}
    if near := view.nearest_in_reach(unit):
        yield "attack", {"target": near.id}
    fort = view.ground.fort_at(unit.square)
    if fort and fort.side == unit.side:
        return
    if foe and not unit.troops.range:
        yield "charge", {"target": foe.id}
    if foe and view.ground.fort_at(foe.square):
        yield "batter", {}
        yield "scale", {}
    if foe:
        yield "move" if unit.troops.range else "run", {"square": str(foe.square)}
        yield "move", {"square": str(foe.square)}
