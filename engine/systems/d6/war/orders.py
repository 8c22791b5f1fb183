"""The orders: how hard each is to give, and when a unit cannot carry it out."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from engine.board import Square
from engine.fields import Problem, problem
from engine.rounds.inputs import Order
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.house_rules import Gear
from engine.systems.d6.war.marks import LOADED_IN, UNLADEN, ladders_at
from engine.systems.d6.war.units import FORMATIONS, Unit
from engine.values import flag, word
from engine.words import Argument, Text, text

FURTHER_ORDER = 3
# As a target for engines: the shut gate at the order's square, or else the nearest.
GATE = "@gate"
GATE_ORDERS = ("open_gate", "shut_gate")


class OrderKind(Struct, frozen=True):
    """An order's rule, its parameters and what it adds to the difficulty of giving it.

    `moves` and `attacks` say which of a unit's one move and one attack a round it uses.
    """

    rule: str
    parameters: tuple[str, ...] = ()
    modifier: int = 0
    moves: bool = False
    attacks: bool = False


KINDS = {
    "move": OrderKind("war.order-move", ("square",), moves=True),
    "run": OrderKind("war.order-move", ("square",), moves=True),
    "attack": OrderKind("war.order-attack", ("target", "gear", "fire"), attacks=True),
    "charge": OrderKind("war.order-charge", ("target", "gear"), moves=True, attacks=True),
    "defend": OrderKind("war.order-defend"),
    "ready": OrderKind("war.order-ready", ("trigger", "watch")),
    "withdraw": OrderKind("war.order-withdraw", ("target",), moves=True, attacks=True),
    "retreat": OrderKind("war.order-retreat", ("edge",), moves=True),
    "organise": OrderKind("war.order-organise"),
    "rally": OrderKind("war.order-rally"),
    "regroup": OrderKind("war.order-regroup"),
    "formation": OrderKind("war.formations", ("formation",)),
    "ambush": OrderKind("war.order-ambush", ("target", "gear", "fire"), modifier=3, attacks=True),
    "brace": OrderKind("war.order-brace", modifier=3),
    "bombard": OrderKind("war.order-bombard", ("mark", "square", "gear", "fire"), attacks=True),
    "batter": OrderKind("war.order-batter", attacks=True),
    "pour": OrderKind("war.order-pour", ("target", "liquid"), attacks=True),
    "scale": OrderKind("war.order-scale", ("square",), modifier=3, moves=True),
    "repel": OrderKind("war.order-repel"),
    "open_gate": OrderKind("war.order-gate"),
    "shut_gate": OrderKind("war.order-gate"),
    "sap": OrderKind("war.order-sap", modifier=3, attacks=True),
    "surrender": OrderKind("war.order-surrender"),
}


class Obstacle(Struct, frozen=True):
    """Why an order is impossible. One that is `temporary` may be gone once the unit has obeyed an earlier order."""

    problem: Problem
    temporary: bool


def order_name(order: Order) -> Text:
    return text(f"war.action-{order.action}")


def square_of(order: Order) -> Square | None:
    return Square.read(word(order.parameters, "square"))


def difficulty(view: BattleView, unit: Unit, order: Order, earlier_orders: int = 0) -> int:
    """Return what a leader must roll to give an order, after `earlier_orders` to the same unit this round."""
    modifier = KINDS[order.action].modifier
    if order.action == "formation":
        modifier = FORMATIONS[word(order.parameters, "formation", "line")].modifier
    elif order.action == "scale" and has_ladders(view, unit, wall_to_scale(view, unit, order)):
        modifier = 0
    return max(0, unit.discipline(at_home=view.at_home(unit)) + modifier + FURTHER_ORDER * earlier_orders)


def has_ladders(view: BattleView, unit: Unit, wall: Square | None) -> bool:
    return "ladders" in unit.hauled or (wall is not None and ladders_at(wall).of(view.ground))


def landings(view: BattleView, unit: Unit, wall: Square) -> list[Square]:
    """Return the squares just past a wall that look free, those inside a fort first."""
    ground, (x, y) = view.ground, unit.square
    beyond = (
        near
        for near in ground.board.around(wall)
        if (near.x - wall.x) * (wall.x - x) + (near.y - wall.y) * (wall.y - y) > 0 and ground.admits(near, "foot")
    )
    free = (
        near
        for near in beyond
        if not (held := view.squares.get(near)) or (held.side != unit.side and held.piece.hidden)
    )
    return sorted(free, key=lambda near: not ground.fort_at(near))


def wall_to_scale(view: BattleView, unit: Unit, order: Order) -> Square | None:
    walls = [wall for wall in view.ground.barriers_beside(unit.square) if square_of(order) in (None, wall)]
    return next((wall for wall in walls if landings(view, unit, wall)), next(iter(walls), None))


def gate_beside(view: BattleView, unit: Unit) -> Square | None:
    return next((at for at in view.ground.barriers_beside(unit.square) if view.ground.at(at).passage == "gate"), None)


def gates_to_work(view: BattleView, unit: Unit, order: Order) -> list[Square]:
    """Return the gates that the order would open or shut. One with a unit in the gateway cannot be shut."""
    gates = view.ground.gates_in_hand(unit.square, unit.side, shut=order.action == "open_gate")
    return [gate for gate in gates if gate not in view.squares]


def preview_gate_order(view: BattleView, unit: Unit, order: Order) -> None:
    """Open or shut the order's gates on a spare view, so that the orders after it are checked against that."""
    if order.action in GATE_ORDERS:
        view.set_ground(view.ground.with_gates(gates_to_work(view, unit, order), opened=order.action == "open_gate"))


def gate_to_bombard(view: BattleView, unit: Unit, order: Order) -> Square | None:
    gates = (at for at, terrain in view.ground.features.items() if terrain.passage == "gate")
    return min((at for at in gates if square_of(order) in (None, at)), key=unit.square.steps_to, default=None)


def engines_for(view: BattleView, unit: Unit, square: Square, *, gate: bool = False) -> list[Gear]:
    """Return the unit's engines that reach a square. With `gate`, only those that can break one."""
    metres = view.metres(unit, square)
    return [engine for engine in unit.engines if metres <= engine.range and (engine.against_gates or not gate)]


def can_hurl(view: BattleView, unit: Unit, square: Square) -> bool:
    """Say whether the unit has a catapult that reaches: any engine heavy enough to break a gate."""
    return bool(engines_for(view, unit, square, gate=True))


def is_reloading(view: BattleView, unit: Unit) -> bool:
    return view.round < LOADED_IN.of(unit.piece)


def obstacles(view: BattleView, unit: Unit, order: Order, *, from_commander: bool = True) -> Iterator[Obstacle]:
    """Yield each reason why a unit cannot carry out an order, going only by what its own side can see."""
    if flag(order.parameters, "drop"):
        unit = Unit(view.catalogues, replace(unit.piece, marks=unit.piece.marks | {UNLADEN.key: True}))
    yield from _OrderCheck(view, unit, order).obstacles(from_commander=from_commander)


class _OrderCheck:
    """Finds the obstacles to one order: in the unit itself, in the ground, and in the target."""

    def __init__(self, view: BattleView, unit: Unit, order: Order) -> None:
        self.view, self.unit, self.order, self.kind = view, unit, order, KINDS[order.action]

    def permanent(self, parameter: str, phrase: str, rule: str = "", **arguments: Argument) -> Obstacle:
        found = problem(parameter, rule or self.kind.rule, f"war.{phrase}", unit=self.unit.piece.name, **arguments)
        return Obstacle(found, temporary=False)

    def temporary(self, parameter: str, phrase: str, rule: str = "", **arguments: Argument) -> Obstacle:
        return replace(self.permanent(parameter, phrase, rule, **arguments), temporary=True)

    def obstacles(self, *, from_commander: bool) -> Iterator[Obstacle]:
        unit, action = self.unit, self.order.action
        if not unit.on_field:
            yield self.permanent("unit", "not-on-field", "war.orders")
            return
        if unit.stopped:
            yield self.temporary("unit", "is-stopped", "war.orders")
        if unit.morale == "routed" and action not in ("rally", "surrender"):
            yield self.temporary("unit", "is-routed", "war.routed")
        if self.kind.moves and unit.formation == "shield_wall":
            yield self.temporary("unit", "wall-cannot-move", "war.formations")
        if action in ("run", "charge") and unit.crawls:
            yield self.temporary("unit", "gear-too-slow", "war.movement")
        if ((self.kind.attacks and action != "batter") or action in ("ready", "brace")) and unit.hands_full:
            yield self.temporary("unit", "hands-full")
        yield from self.unit_obstacles(from_commander=from_commander)
        yield from self.ground_obstacles()
        if "target" in self.kind.parameters or action == "bombard":
            yield from self.target_obstacles()

    def unit_obstacles(self, *, from_commander: bool) -> Iterator[Obstacle]:
        unit, parameters = self.unit, self.order.parameters
        on_foot = unit.troops.moves == "foot"
        match self.order.action:
            case "organise" if not from_commander:
                yield self.permanent("action", "commander-organises")
            case "organise" if unit.morale != "disorganised":
                yield self.temporary("unit", "not-disorganised")
            case "rally" if unit.morale != "routed":
                yield self.permanent("unit", "not-routed")
            case "regroup" if unit.morale != "organised":
                yield self.temporary("unit", "cannot-regroup")
            case "formation" if word(parameters, "formation") == "phalanx" and not on_foot:
                yield self.permanent("formation", "foot-only")
            case "batter" | "scale" if not on_foot:
                yield self.permanent("unit", "foot-only")
            case "ambush" if not unit.piece.hidden:
                yield self.permanent("unit", "not-hidden")
            case "sap" if not unit.troops.engineers:
                yield self.permanent("unit", "needs-engineers")
            case "bombard" if not unit.engines:
                yield self.permanent("unit", "no-engines")
            case "bombard" if is_reloading(self.view, unit):
                yield self.permanent("unit", "reloading")
            case "pour" if not unit.count(word(parameters, "liquid")):
                yield self.permanent("liquid", "nothing-to-pour")
            case "attack" | "ambush" if flag(parameters, "fire") and not unit.troops.range:
                yield self.permanent("fire", "no-missiles")

    def ground_obstacles(self) -> Iterator[Obstacle]:
        view, unit, order = self.view, self.unit, self.order
        square = square_of(order)
        needed = order.action in ("move", "run") or word(order.parameters, "square")
        if order.action in ("move", "run") and square:
            # A unit leaves the field by way of the square on its edge.
            square = view.ground.edge_passed(square) or square
        if needed and not (square and view.ground.board.holds(square)):
            yield self.permanent("square", "off-the-field", "war.movement")
            return
        match order.action:
            case "move" | "run" if square and not view.ground.admits(square, unit.troops.moves):
                yield self.permanent("square", "cannot-enter", "war.field", terrain=view.ground.at(square).name)
            case "batter" if not gate_beside(view, unit):
                yield self.temporary("unit", "no-gate-beside")
            case "repel" if not view.ground.barriers_beside(unit.square):
                yield self.temporary("unit", "no-wall-beside")
            case "open_gate" if not gates_to_work(view, unit, order):
                yield self.temporary("unit", "no-gate-to-open")
            case "shut_gate" if not gates_to_work(view, unit, order):
                yield self.temporary("unit", "no-gate-to-shut")
            case "sap" if not view.fort_to_sap(unit):
                yield self.temporary("unit", "no-fort-beside")
            case "scale":
                if not (wall := wall_to_scale(view, unit, order)):
                    yield self.temporary("square", "no-wall-beside")
                elif not landings(view, unit, wall):
                    yield self.temporary("square", "no-room-inside")

    def target_obstacles(self) -> Iterator[Obstacle]:
        view, unit, parameters = self.view, self.unit, self.order.parameters
        if self.order.action == "bombard" and word(parameters, "target") == GATE:
            gate = gate_to_bombard(view, unit, self.order)
            if not gate or not engines_for(view, unit, gate, gate=True):
                yield self.temporary("target", "no-gate-in-range")
        elif not (target := view.foe(unit, word(parameters, "target"))):
            yield self.permanent("target", "target-gone")
        elif flag(parameters, "gear") and not target.breakable:
            yield self.permanent("gear", "no-gear-to-strike", target=target.piece.name)
        elif self.order.action == "charge" and view.ground.touching(unit.square, target.square):
            yield self.temporary("target", "too-close", target=target.piece.name)
        elif not self.reaches(target):
            yield self.temporary("target", "out-of-reach", target=target.piece.name)

    def reaches(self, target: Unit) -> bool:
        view, unit = self.view, self.unit
        match self.order.action:
            case "charge":
                return bool(view.approach(unit, target, running=True))
            case "ambush":
                return view.can_hit(unit, target) or view.approach(unit, target, running=False) is not None
            case "bombard":
                return bool(engines_for(view, unit, target.square))
            case "pour":
                loaded = not is_reloading(view, unit)
                return view.across_a_wall(unit, target) or (loaded and can_hurl(view, unit, target.square))
        return view.can_hit(unit, target)
