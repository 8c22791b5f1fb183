"""What a unit does under each order: at once when it is given, and in later rounds."""

from engine.dice import Roll
from engine.rounds.audience import side
from engine.rounds.inputs import Order
from engine.rounds.workings import Sum
from engine.systems.d6.rolls import Shift, degrees
from engine.systems.d6.war import siege
from engine.systems.d6.war.attacks import ambush, charge, strike
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.ground import Area
from engine.systems.d6.war.marks import FORMATION, GUARD, MORALE, SURRENDERED, WORKS
from engine.systems.d6.war.morale import leave, restore_health
from engine.systems.d6.war.moves import advance, back_away, head_home, march_off
from engine.systems.d6.war.orders import GATE_ORDERS, KINDS, is_reloading, square_of
from engine.systems.d6.war.rolls import unit_test
from engine.systems.d6.war.units import Unit
from engine.values import flag, word
from engine.words import text

_DONE_AT_ONCE = ("organise", "rally", "regroup", "formation", "pour", "surrender", *GATE_ORDERS)


def obey(battle: BattleRound, unit: Unit, order: Order, order_roll: Roll) -> None:
    """Carry out a new order that has no obstacle."""
    battle.obeyed.add(unit.id)
    battle.mark(unit, GUARD, None)
    later = Order("attack", order.parameters) if order.action in ("charge", "ambush") else order
    battle.set_standing_order(unit, None if order.action in _DONE_AT_ONCE else later)
    if flag(order.parameters, "drop"):
        siege.put_down_gear(battle, unit)
    target = battle.foe(unit, word(order.parameters, "target"))
    match order.action:
        case "charge" if target:
            charge(battle, unit, target, order)
        case "ambush" if target:
            ambush(battle, unit, target, order)
        case "pour" if target:
            siege.pour(battle, unit, target, order)
        case "withdraw" if target:
            threat = target.square
            strike(battle, unit, target, order, "war.order-withdraw", Shift(text("war.action-withdraw"), penalty=1))
            back_away(battle, unit, threat, halved=True)
        case "organise" | "rally" | "regroup" | "formation":
            _reform(battle, unit, order, order_roll)
        case "open_gate" | "shut_gate":
            siege.work_gates(battle, unit, order)
        case "surrender":
            battle.mark(unit, SURRENDERED, True)
            leave(battle, unit, "war.order-surrender", "surrenders")
        case _:
            carry_on(battle, unit)


def carry_on(battle: BattleRound, unit: Unit) -> None:
    """Follow the standing order. Ready, Set for charge and Repel ladders wait for the enemy."""
    order = unit.order
    match order.action:
        case "move" | "run":
            _move(battle, unit, order)
        case "attack":
            _attack(battle, unit, order)
        case "defend":
            works = Shift(text("war.works"), test=WORKS.of(unit.piece))
            roll = unit_test(battle, unit, "agility", works, difficulty=None)
            battle.mark(unit, GUARD, roll.total)
            battle.tell_side(unit.side, "war.order-defend", "defends", unit=unit, total=roll.total)
        case "withdraw" if threat := battle.nearest_foe(unit):
            back_away(battle, unit, threat.square, halved=False)
        case "retreat":
            head_home(battle, unit, word(order.parameters, "edge"))
        case "bombard" if not is_reloading(battle, unit):
            siege.bombard(battle, unit, order)
        case "batter":
            siege.batter(battle, unit)
        case "scale":
            siege.scale(battle, unit, order)
        case "sap":
            siege.sap(battle, unit)


def has_already_acted(battle: BattleRound, unit: Unit, order: Order) -> bool:
    """Say whether the unit has already made the move or the attack that this order needs."""
    kind = KINDS[order.action]
    return (kind.moves and unit.id in battle.moved) or (kind.attacks and unit.id in battle.attacked)


def trigger_readied_attacks(battle: BattleRound, unit: Unit, deeds: set[str]) -> None:
    """Let enemies that hold an attack make it, now that `unit` has done `deeds` within their reach."""
    for watcher in battle.waiting.values() if deeds else ():
        if watcher.side == unit.side or watcher.id in battle.attacked or not battle.can_hit(watcher, unit):
            continue
        order = watcher.order
        if order.action != "ready" or word(order.parameters, "trigger", "moves") not in deeds:
            continue
        if word(order.parameters, "watch", unit.id) == unit.id and battle.foe(watcher, unit.id) and not watcher.stopped:
            with battle.table.turn_of(watcher.id):
                strike(battle, watcher, unit, order, "war.order-ready")


def _move(battle: BattleRound, unit: Unit, order: Order) -> None:
    goal, running = square_of(order), order.action == "run"
    if goal and (last := battle.ground.edge_passed(goal)):
        march_off(battle, unit, Area(last, last), "runs" if running else "moves")
    elif not goal or not battle.ground.board.holds(goal) or advance(battle, unit, goal, running=running):
        battle.finish_order(unit)


def _attack(battle: BattleRound, unit: Unit, order: Order) -> None:
    """A unit that was given no target fights whoever is in reach, unless it is hiding or has its hands full."""
    if not word(order.parameters, "target") and (unit.piece.hidden or unit.hands_full):
        return
    target = battle.foe(unit, word(order.parameters, "target"))
    if not target or not battle.can_hit(unit, target):
        target = battle.nearest_in_reach(unit)
    if target:
        strike(battle, unit, target, order, "war.order-attack")


def _reform(battle: BattleRound, unit: Unit, order: Order, order_roll: Roll) -> None:
    rule = KINDS[order.action].rule
    match order.action:
        case "organise":
            battle.mark(unit, MORALE, "organised")
            restore_health(battle, unit, Sum.of(unit.troops.health, text("war.figure-health")))
            battle.tell(rule, "organises", unit=unit)
        case "rally":
            battle.mark(unit, MORALE, "disorganised")
            battle.mark(unit, FORMATION, "line")
            battle.tell(rule, "rallies", unit=unit)
        case "regroup":
            restore_health(battle, unit, Sum.of(degrees(order_roll), text("working.degrees"), audience=side(unit.side)))
            battle.tell_side(unit.side, rule, "regroups", unit=unit)
        case "formation":
            battle.mark(unit, FORMATION, word(order.parameters, "formation", "line"))
            battle.tell(rule, "forms", unit=unit, formation=text(f"war.formation-{unit.formation}"))
