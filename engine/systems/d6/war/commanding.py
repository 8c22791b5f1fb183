"""A round of orders: initiative, the leaders' lists taken in turns, standing orders and fire."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest

from engine.rounds.inputs import Declaration, Order
from engine.rounds.lasting_order import lasting_order
from engine.rounds.state import PHASE, Piece
from engine.systems.d6.war.fray import Fray
from engine.systems.d6.war.marks import VOLLEY_ROUND
from engine.systems.d6.war.morale import burn, rout
from engine.systems.d6.war.moves import head_home, spot
from engine.systems.d6.war.obeying import carry_on, is_spent, obey, spring_traps
from engine.systems.d6.war.orders import KINDS, difficulty, obstacles, order_name
from engine.systems.d6.war.rolls import leader_test
from engine.systems.d6.war.scene import ORDERS
from engine.systems.d6.war.siege import bombard
from engine.systems.d6.war.units import Unit, is_commander, is_present
from engine.values import number, word

# Plays the GM's rulings that follow a piece's turn.
AfterTurn = Callable[[str], None]


def initiative_order(fray: Fray) -> list[Piece]:
    order = lasting_order(
        fray.table,
        [leader.id for leader in fray.leaders.values() if is_present(leader)],
        lambda leader: leader_test(fray, leader, "initiative", "strategy", None),
        rule="war.initiative",
        phrase="war.rolls-initiative",
        roll_off_sides=6,
        tie_breakers=lambda leader: (number(leader.sheet, "warfare"), number(leader.sheet, "warfare_strategy")),
    )
    fray.leaders = {key: fray.table.piece(key) for key in fray.leaders}
    return [fray.leaders[key] for key in order if key in fray.leaders]


def play_volley(fray: Fray, declarations: Mapping[str, Declaration], after_turn: AfterTurn) -> None:
    """Every crew fires without an order roll: at the nearest foe, unless it is hidden or told otherwise."""
    told = {word(order.parameters, "unit"): order for orders in declarations.values() for order in orders}
    if leaders := initiative_order(fray):
        fray.tell("war.initiative", "has-initiative", leader=leaders[0])
    for unit in _in_turn(fray, leaders):
        order = told.get(unit.id, Order("hold" if unit.piece.hidden else "bombard"))
        if unit.fighting and unit.engines and order.action == "bombard" and not (unit.hands_full or unit.stopped):
            with fray.table.turn_of(unit.id):
                bombard(fray, unit, order)
        after_turn(unit.id)
    fray.table.set_state(PHASE, ORDERS)
    fray.table.set_state(VOLLEY_ROUND, fray.table.state.round)


def play_orders(fray: Fray, declarations: Mapping[str, Declaration], after_turn: AfterTurn) -> None:
    leaders = initiative_order(fray)
    for unit in fray.units.values():
        if unit.piece.hidden and unit.on_field:
            spot(fray, unit)
    lists = [[order for order in declarations.get(leader.id, ()) if order.action in KINDS] for leader in leaders]
    for lap, orders in enumerate(zip_longest(*lists), 1):
        for leader, own, order in zip(leaders, lists, orders, strict=True):
            if order:
                _give(fray, fray.leaders[leader.id], order)
            if lap == max(1, len(own)):
                after_turn(leader.id)
    for leader in leaders:
        after_turn(leader.id)
    for unit in _in_turn(fray, leaders):
        if unit.on_field and not unit.stopped:
            with _acting(fray, unit):
                if unit.morale == "routed" and unit.id not in fray.moved:
                    head_home(fray, unit)
                elif unit.id not in fray.obeyed:
                    carry_on(fray, unit)
        after_turn(unit.id)
    for unit in fray.units.values():
        burn(fray, unit)


def _give(fray: Fray, leader: Piece, order: Order) -> None:
    unit, name = fray.units.get(word(order.parameters, "unit")), order_name(order)
    if not unit or unit.side != leader.side:
        return
    if not is_present(leader) or any(effect.stops for effect in leader.effects):
        fray.whisper(leader.side, "war.orders", "order-lost", leader=leader, unit=unit, order=name)
    elif is_spent(fray, unit, order):
        fray.whisper(leader.side, "war.orders", "order-too-late", leader=leader, unit=unit, order=name)
    elif obstacle := next(obstacles(fray, unit, order, from_commander=is_commander(leader)), None):
        reason = obstacle.problem.message.as_text()
        fray.whisper(leader.side, "war.orders", "order-impossible", leader=leader, unit=unit, order=name, reason=reason)
    else:
        with fray.table.turn_of(leader.id):
            roll = leader_test(fray, leader, "order", "command", difficulty(fray, unit, order, fray.orders_to[unit.id]))
            phrase = "order-given" if roll.success else "order-fails"
            fray.whisper(leader.side, "war.orders", phrase, leader=leader, unit=unit, order=name)
        fray.orders_to[unit.id] += 1
        with _acting(fray, unit):
            if roll.success:
                obey(fray, unit, order, roll)
            elif order.action == "surrender" and unit.morale != "routed":
                rout(fray, unit)


@contextmanager
def _acting(fray: Fray, unit: Unit) -> Iterator[None]:
    def deeds() -> set[str]:
        return {deed for deed, done in (("moves", fray.moved), ("attacks", fray.attacked)) if unit.id in done}

    before = deeds()
    with fray.table.turn_of(unit.id):
        yield
    spring_traps(fray, unit, deeds() - before)


def _in_turn(fray: Fray, leaders: list[Piece]) -> list[Unit]:
    """The side that won initiative first, and its units in the order deployed."""
    places = {side: place for place, side in enumerate(dict.fromkeys(leader.side for leader in leaders))}
    return sorted(fray.units.values(), key=lambda unit: places.get(unit.side, len(places)))
