"""What a unit does under each order: at once when it is given, and in later rounds."""

from engine.dice import Roll
from engine.rounds.inputs import Order
from engine.systems.d6.rolls import Shift, degrees
from engine.systems.d6.war import siege
from engine.systems.d6.war.attacks import ambush, charge, strike
from engine.systems.d6.war.fray import Fray
from engine.systems.d6.war.marks import FORMATION, GUARD, MORALE, SURRENDERED, WORKS
from engine.systems.d6.war.morale import leave, set_health
from engine.systems.d6.war.moves import advance, back_away, head_home
from engine.systems.d6.war.orders import GATE_ORDERS, KINDS, is_reloading, square_of
from engine.systems.d6.war.rolls import unit_test
from engine.systems.d6.war.units import Unit
from engine.values import flag, word
from engine.words import text

_DONE_AT_ONCE = ("organise", "rally", "regroup", "formation", "pour", "surrender", *GATE_ORDERS)


def obey(fray: Fray, unit: Unit, order: Order, order_roll: Roll) -> None:
    """Carry out a new order that has no obstacle."""
    fray.obeyed.add(unit.id)
    fray.mark(unit, GUARD, None)
    later = Order("attack", order.parameters) if order.action in ("charge", "ambush") else order
    fray.stand_by(unit, None if order.action in _DONE_AT_ONCE else later)
    if flag(order.parameters, "drop"):
        siege.put_down_gear(fray, unit)
    target = fray.foe(unit, word(order.parameters, "target"))
    match order.action:
        case "charge" if target:
            charge(fray, unit, target, order)
        case "ambush" if target:
            ambush(fray, unit, target, order)
        case "pour" if target:
            siege.pour(fray, unit, target, order)
        case "withdraw" if target:
            threat = target.square
            strike(fray, unit, target, order, "war.order-withdraw", Shift(text("war.action-withdraw"), penalty=1))
            back_away(fray, unit, threat, halved=True)
        case "organise" | "rally" | "regroup" | "formation":
            _reform(fray, unit, order, order_roll)
        case "open_gate" | "shut_gate":
            siege.work_gates(fray, unit, order)
        case "surrender":
            fray.mark(unit, SURRENDERED, True)
            leave(fray, unit, "war.order-surrender", "surrenders")
        case _:
            carry_on(fray, unit)


def carry_on(fray: Fray, unit: Unit) -> None:
    """Follow the standing order. Ready, Set for charge and Repel ladders wait for the enemy."""
    order = unit.order
    match order.action:
        case "move" | "run":
            goal = square_of(order)
            if (
                not goal
                or not fray.ground.board.holds(goal)
                or advance(fray, unit, goal, running=order.action == "run")
            ):
                fray.stand_by(unit, None)
        case "attack":
            _attack(fray, unit, order)
        case "defend":
            works = Shift(text("war.works"), test=WORKS.of(unit.piece))
            roll = unit_test(fray, unit, "agility", None, works)
            fray.mark(unit, GUARD, roll.total)
            fray.whisper(unit.side, "war.order-defend", "defends", unit=unit, total=roll.total)
        case "withdraw" if threat := fray.nearest_foe(unit):
            back_away(fray, unit, threat.square, halved=False)
        case "retreat":
            head_home(fray, unit)
        case "bombard" if not is_reloading(fray, unit):
            siege.bombard(fray, unit, order)
        case "batter":
            siege.batter(fray, unit)
        case "scale":
            siege.scale(fray, unit, order)
        case "sap":
            siege.sap(fray, unit)


def is_spent(fray: Fray, unit: Unit, order: Order) -> bool:
    kind = KINDS[order.action]
    return (kind.moves and unit.id in fray.moved) or (kind.attacks and unit.id in fray.attacked)


def spring_traps(fray: Fray, unit: Unit, deeds: set[str]) -> None:
    """Enemies that hold an attack make it, now that `unit` has done `deeds` within their reach."""
    for watcher in fray.waiting.values() if deeds else ():
        if watcher.side == unit.side or watcher.id in fray.attacked or not fray.can_hit(watcher, unit):
            continue
        order = watcher.order
        if order.action != "ready" or word(order.parameters, "trigger", "moves") not in deeds:
            continue
        if word(order.parameters, "watch", unit.id) == unit.id and fray.foe(watcher, unit.id) and not watcher.stopped:
            with fray.table.turn_of(watcher.id):
                strike(fray, watcher, unit, order, "war.order-ready")


def _attack(fray: Fray, unit: Unit, order: Order) -> None:
    target = fray.foe(unit, word(order.parameters, "target"))
    if not target or not fray.can_hit(unit, target):
        target = fray.nearest_in_reach(unit)
    if target:
        strike(fray, unit, target, order, "war.order-attack")


def _reform(fray: Fray, unit: Unit, order: Order, order_roll: Roll) -> None:
    rule = KINDS[order.action].rule
    match order.action:
        case "organise":
            fray.mark(unit, MORALE, "organised")
            set_health(fray, unit, unit.troops.health)
            fray.tell(rule, "organises", unit=unit)
        case "rally":
            fray.mark(unit, MORALE, "disorganised")
            fray.mark(unit, FORMATION, "line")
            fray.tell(rule, "rallies", unit=unit)
        case "regroup":
            set_health(fray, unit, unit.health + degrees(order_roll))
            fray.whisper(unit.side, rule, "regroups", unit=unit)
        case "formation":
            fray.mark(unit, FORMATION, word(order.parameters, "formation", "line"))
            fray.tell(rule, "forms", unit=unit, formation=text(f"war.formation-{unit.formation}"))
