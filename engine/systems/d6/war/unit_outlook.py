"""What a side's board shows of one of its units: where it can go, and what it can be told or is doing."""

from msgspec import Struct

from engine.board import Square
from engine.rounds.inputs import Order
from engine.rounds.state import Piece, State
from engine.systems.d6.war.battle import Battle
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.fog import seen_by_side
from engine.systems.d6.war.ground import EDGES
from engine.systems.d6.war.orders import GATE, KINDS, difficulty, obstacles, order_name
from engine.systems.d6.war.troops import LIQUIDS
from engine.systems.d6.war.units import FORMATIONS, Unit
from engine.values import word
from engine.words import Text, message, text


class Reach(Struct, frozen=True):
    """Where a unit can get this round, and what it can be told to do as things stand.

    `run` leaves out the squares of `move`. `targets` holds enemy ids by order, nearest first, for the orders that take
    a target (`GATE` stands for a gate). `difficulties` lists only possible orders, and `formations` those that it can
    change to, each as the first order to that unit in the round.
    """

    move: frozenset[Square] = frozenset()
    run: frozenset[Square] = frozenset()
    targets: dict[str, tuple[str, ...]] = {}
    difficulties: dict[str, int] = {}
    formations: dict[str, int] = {}


def reach(rules: Battle, state: State, unit_id: str) -> Reach:
    """Work out a unit's `Reach`, for its own side and the GM. Hidden enemies make no difference to it."""
    view = BattleView(rules.catalogues, seen_by_side(rules.catalogues, state, state.piece(unit_id).side))
    unit = view.units[unit_id]
    if not unit.on_field:
        return Reach()

    def possible(action: str, **parameters: str) -> bool:
        liquid = next((key for key in LIQUIDS if unit.count(key)), "")
        return not any(obstacles(view, unit, Order(action, {"liquid": liquid, **parameters})))

    move = view.squares_in_reach(unit, running=False) if unit.fighting else frozenset()
    run = view.squares_in_reach(unit, running=True) - move if unit.fighting else frozenset()
    foes = view.foes(unit)
    in_sight = (*(foes[at].id for at in sorted(foes, key=unit.square.steps_to)), GATE)
    aimed = [key for key, kind in KINDS.items() if {"target", "mark"} & set(kind.parameters)]
    targets = {}
    for action in aimed:
        if found := tuple(target for target in in_sight if possible(action, target=target)):
            targets[action] = found
    here = {key: {"square": str(unit.square)} for key in ("move", "run")}
    open_to_it = (key for key in KINDS if (key in targets if key in aimed else possible(key, **here.get(key, {}))))
    formations = {
        key: difficulty(view, unit, Order("formation", {"formation": key}))
        for key in FORMATIONS
        if key != unit.formation and possible("formation", formation=key)
    }
    return Reach(move, run, targets, {key: difficulty(view, unit, Order(key)) for key in open_to_it}, formations)


def order_in_words(state: State, order: Order) -> Text:
    """Describe an order, without its unit. A target that is out of sight goes unnamed."""
    aim, name = word(order.parameters, "target") or word(order.parameters, "watch"), order_name(order)
    target, square = state.find(aim) if aim else None, word(order.parameters, "square")
    if aim == GATE:
        return message("war.standing-at", order=name, target=text("war.a-gate")).as_text()
    if target and target.square and not target.hidden:
        return message("war.standing-at", order=name, target=target.name).as_text()
    if order.action in ("move", "run") and square:
        return message("war.standing-to", order=name, square=square).as_text()
    if order.action == "attack" and not aim:
        return text("war.first-order-attack")
    if order.action == "retreat" and (edge := word(order.parameters, "edge")) in EDGES:
        return message("war.standing-at", order=name, target=text(f"war.edge-{edge}")).as_text()
    if order.action == "formation" and (formation := word(order.parameters, "formation")) in FORMATIONS:
        return message("war.standing-at", order=name, target=text(f"war.formation-{formation}")).as_text()
    return name


def standing_order_in_words(rules: Battle, state: State, piece: Piece) -> Text | None:
    """Describe what a unit will do if it gets no order, for its own side and the GM; None if nothing."""
    unit = Unit(rules.catalogues, piece)
    if unit.morale == "routed":
        return text("war.standing-flight") if unit.on_field else None
    order = unit.order
    if not order.action:
        return None
    # A unit that is falling back no longer cares whom it struck.
    return order_name(order) if order.action == "withdraw" else order_in_words(state, order)
