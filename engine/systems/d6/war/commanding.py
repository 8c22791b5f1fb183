"""A round of orders: initiative, the leaders' lists taken in turns, standing orders and fire."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest

from engine.rounds.inputs import Declaration, Order
from engine.rounds.lasting_order import lasting_order
from engine.rounds.state import PHASE, Piece
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.battle_view import ORDERS
from engine.systems.d6.war.marks import AIM, VOLLEY_ROUND
from engine.systems.d6.war.morale import burn, rout
from engine.systems.d6.war.moves import head_home, spot
from engine.systems.d6.war.obeying import carry_on, has_already_acted, obey, trigger_readied_attacks
from engine.systems.d6.war.opening import volley_order
from engine.systems.d6.war.orders import KINDS, difficulty, obstacles, order_name
from engine.systems.d6.war.rolls import leader_test
from engine.systems.d6.war.siege import bombard
from engine.systems.d6.war.units import Unit, is_commander, is_present
from engine.values import number, word

# Plays the GM's rulings that follow a piece's turn.
AfterTurn = Callable[[str], None]


def initiative_order(battle: BattleRound) -> list[Piece]:
    """Return the leaders in the order of play, rolling for any who have not yet."""
    order = lasting_order(
        battle.table,
        [leader.id for leader in battle.leaders.values() if is_present(leader)],
        lambda leader: leader_test(battle, leader, "initiative", "strategy", difficulty=None),
        rule="war.initiative",
        phrase="war.rolls-initiative",
        roll_off_sides=6,
        tie_breakers=lambda leader: (number(leader.sheet, "warfare"), number(leader.sheet, "warfare_strategy")),
    )
    battle.leaders = {key: battle.table.piece(key) for key in battle.leaders}
    return [battle.leaders[key] for key in order if key in battle.leaders]


def play_volley(battle: BattleRound, declarations: Mapping[str, Declaration], after_turn: AfterTurn) -> None:
    """Fire every crew's engines without an order roll: at the nearest foe, unless it is hidden or told otherwise."""
    told = {word(order.parameters, "unit"): order for orders in declarations.values() for order in orders}
    if leaders := initiative_order(battle):
        battle.tell("war.initiative", "has-initiative", leader=leaders[0])
    for unit in _units_in_turn(battle, leaders):
        aimed = AIM.is_set(unit.piece)
        usual = volley_order(battle, unit) if aimed else Order("hold" if unit.piece.hidden else "bombard")
        order = told.get(unit.id, usual)
        if unit.fighting and unit.engines and order.action == "bombard" and not (unit.hands_full or unit.stopped):
            with battle.table.turn_of(unit.id):
                if aimed and unit.order.action == "attack":
                    # For a crew, to fight whoever is in reach is to keep firing.
                    battle.set_standing_order(unit, _as_planned(order))
                bombard(battle, unit, order)
        after_turn(unit.id)
    battle.table.set_state(PHASE, ORDERS)
    battle.table.set_state(VOLLEY_ROUND, battle.table.state.round)


def play_orders(battle: BattleRound, declarations: Mapping[str, Declaration], after_turn: AfterTurn) -> None:
    """Give the leaders' orders in turns, then let the other units carry on, then burn those on fire."""
    leaders = initiative_order(battle)
    for unit in battle.units.values():
        if unit.piece.hidden and unit.on_field:
            spot(battle, unit)
    lists = [[order for order in declarations.get(leader.id, ()) if order.action in KINDS] for leader in leaders]
    for lap, orders in enumerate(zip_longest(*lists), 1):
        for leader, own, order in zip(leaders, lists, orders, strict=True):
            if order:
                _give(battle, battle.leaders[leader.id], order)
            if lap == max(1, len(own)):
                after_turn(leader.id)
    for leader in leaders:
        after_turn(leader.id)
    for unit in _units_in_turn(battle, leaders):
        if unit.on_field and not unit.stopped:
            with _acting(battle, unit):
                if unit.morale == "routed" and unit.id not in battle.moved:
                    head_home(battle, unit)
                elif unit.id not in battle.obeyed:
                    carry_on(battle, unit)
        after_turn(unit.id)
    for unit in battle.units.values():
        burn(battle, unit)


def _give(battle: BattleRound, leader: Piece, order: Order) -> None:
    unit, name = battle.units.get(word(order.parameters, "unit")), order_name(order)
    if not unit or unit.side != leader.side:
        return
    if not is_present(leader) or any(effect.stops for effect in leader.effects):
        battle.tell_side(leader.side, "war.orders", "order-lost", leader=leader, unit=unit, order=name)
    elif has_already_acted(battle, unit, order):
        battle.tell_side(leader.side, "war.orders", "order-too-late", leader=leader, unit=unit, order=name)
    elif obstacle := next(obstacles(battle, unit, order, from_commander=is_commander(leader)), None):
        reason = obstacle.problem.message.as_text()
        battle.tell_side(
            leader.side, "war.orders", "order-impossible", leader=leader, unit=unit, order=name, reason=reason
        )
    else:
        with battle.table.turn_of(leader.id):
            needed = difficulty(battle, unit, order, battle.orders_to[unit.id])
            roll = leader_test(battle, leader, "order", "command", difficulty=needed)
            phrase = "order-given" if roll.success else "order-fails"
            battle.tell_side(leader.side, "war.orders", phrase, leader=leader, unit=unit, order=name)
        battle.orders_to[unit.id] += 1
        with _acting(battle, unit):
            if roll.success:
                obey(battle, unit, order if _was_declared(battle, leader, unit) else _as_planned(order), roll)
            elif order.action == "surrender" and unit.morale != "routed":
                rout(battle, unit)


def _was_declared(battle: BattleRound, leader: Piece, unit: Unit) -> bool:
    """Say whether the leader chose the unit's orders. The plan gives none to a unit that has any from a leader."""
    declared = battle.table.inputs.declarations.get(leader.id, ())
    # An order that names no unit is for the first on offer, and is the leader's own all the same.
    return any(order.action and word(order.parameters, "unit", unit.id) == unit.id for order in declared)


def _as_planned(order: Order) -> Order:
    """Mark an order as one that the battle plan may replace."""
    return Order(order.action, order.parameters | {"planned": True})


@contextmanager
def _acting(battle: BattleRound, unit: Unit) -> Iterator[None]:
    """Open a unit's turn. When it ends, set off the attacks that were held for what the unit did."""

    def deeds() -> set[str]:
        return {deed for deed, done in (("moves", battle.moved), ("attacks", battle.attacked)) if unit.id in done}

    before = deeds()
    with battle.table.turn_of(unit.id):
        yield
    trigger_readied_attacks(battle, unit, deeds() - before)


def _units_in_turn(battle: BattleRound, leaders: list[Piece]) -> list[Unit]:
    """Return the units of the side that won initiative first, each side's in the order deployed."""
    places = {side: place for place, side in enumerate(dict.fromkeys(leader.side for leader in leaders))}
    return sorted(battle.units.values(), key=lambda unit: places.get(unit.side, len(places)))
