"""What a side's board shows of one of its units: where it can go, and what it can be told or is doing."""

from msgspec import Struct

from engine.board import Square
from engine.rounds.inputs import Order
from engine.rounds.state import State
from engine.systems.d6.war.battle import Battle
from engine.systems.d6.war.fog import seen_by_side
from engine.systems.d6.war.orders import GATE, KINDS, difficulty, obstacles, order_name
from engine.systems.d6.war.scene import Scene
from engine.systems.d6.war.troops import LIQUIDS
from engine.systems.d6.war.units import Unit
from engine.values import Values, word
from engine.words import Text, message, text


class Reach(Struct, frozen=True):
    """Where a unit can get this round, and what it can be told to do as things stand.

    `run` leaves out the squares of `move`. `targets` holds enemy ids by order, for the orders that take a target
    (`GATE` stands for a gate). `difficulties` lists only possible orders, each as the first to that unit in the round.
    """

    move: frozenset[Square] = frozenset()
    run: frozenset[Square] = frozenset()
    targets: dict[str, tuple[str, ...]] = {}
    difficulties: dict[str, int] = {}


def reach(battle: Battle, state: State, unit_id: str) -> Reach:
    """For the unit's own side and the GM. Hidden enemies make no difference to it."""
    scene = Scene(battle.catalogues, seen_by_side(battle.catalogues, state, state.piece(unit_id).side))
    unit = scene.units[unit_id]
    if not unit.on_field:
        return Reach()

    def possible(action: str, **parameters: str) -> bool:
        liquid = next((key for key in LIQUIDS if unit.count(key)), "")
        return not any(obstacles(scene, unit, Order(action, {"liquid": liquid, **parameters})))

    move = scene.squares_in_reach(unit, running=False) if unit.fighting else frozenset()
    run = scene.squares_in_reach(unit, running=True) - move if unit.fighting else frozenset()
    marks = (*(foe.id for foe in scene.foes(unit).values()), GATE)
    aimed = [key for key, kind in KINDS.items() if {"target", "mark"} & set(kind.parameters)]
    targets = {key: found for key in aimed if (found := tuple(mark for mark in marks if possible(key, target=mark)))}
    here = {key: {"square": str(unit.square)} for key in ("move", "run")}
    open_to_it = (key for key in KINDS if (key in targets if key in aimed else possible(key, **here.get(key, {}))))
    return Reach(move, run, targets, {key: difficulty(scene, unit, Order(key)) for key in open_to_it})


def standing_order_in_words(battle: Battle, state: State, unit_id: str) -> Text:
    """What a unit will do if it gets no order. For its own side and the GM."""
    unit = Unit(battle.catalogues, state.piece(unit_id))
    order = unit.order
    if unit.morale == "routed" or not order.action:
        return text("war.standing-flight" if unit.morale == "routed" and unit.on_field else "war.standing-none")
    parameters: Values = order.parameters
    target = state.find(word(parameters, "target") or word(parameters, "watch"))
    if word(parameters, "target") == GATE:
        return message("war.standing-at", order=order_name(order), target=text("war.a-gate")).as_text()
    if target and target.square and not target.hidden and order.action != "withdraw":
        return message("war.standing-at", order=order_name(order), target=target.name).as_text()
    if order.action in ("move", "run"):
        return message("war.standing-to", order=order_name(order), square=word(parameters, "square")).as_text()
    return order_name(order)
