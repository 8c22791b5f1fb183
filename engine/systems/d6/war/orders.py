"""The orders: how hard each is to give, and when a unit cannot carry it out."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from engine.board import Square
from engine.fields import Problem, problem
from engine.rounds.inputs import Order
from engine.systems.d6.war.house_rules import Gear
from engine.systems.d6.war.marks import LOADED_IN, UNLADEN, ladders_at
from engine.systems.d6.war.scene import Scene
from engine.systems.d6.war.units import FORMATIONS, Unit
from engine.values import flag, word
from engine.words import Argument, Text, text

FURTHER_ORDER = 3
# As a target for engines: the shut gate at the order's square, or else the nearest.
GATE = "@gate"
GATE_ORDERS = ("open_gate", "shut_gate")


class Kind(Struct, frozen=True):
    """`moves` and `attacks` say which of a unit's one move and one attack a round it uses."""

    rule: str
    parameters: tuple[str, ...] = ()
    modifier: int = 0
    moves: bool = False
    attacks: bool = False


KINDS = {
    "move": Kind("war.order-move", ("square",), moves=True),
    "run": Kind("war.order-move", ("square",), moves=True),
    "attack": Kind("war.order-attack", ("target", "gear", "fire"), attacks=True),
    "charge": Kind("war.order-charge", ("target", "gear"), moves=True, attacks=True),
    "defend": Kind("war.order-defend"),
    "ready": Kind("war.order-ready", ("trigger", "watch")),
    "withdraw": Kind("war.order-withdraw", ("target",), moves=True, attacks=True),
    "retreat": Kind("war.order-retreat", moves=True),
    "organise": Kind("war.order-organise"),
    "rally": Kind("war.order-rally"),
    "regroup": Kind("war.order-regroup"),
    "formation": Kind("war.formations", ("formation",)),
    "ambush": Kind("war.order-ambush", ("target", "gear", "fire"), 3, attacks=True),
    "brace": Kind("war.order-brace", modifier=3),
    "bombard": Kind("war.order-bombard", ("mark", "square", "gear", "fire"), attacks=True),
    "batter": Kind("war.order-batter", attacks=True),
    "pour": Kind("war.order-pour", ("target", "liquid"), attacks=True),
    "scale": Kind("war.order-scale", ("square",), 3, moves=True),
    "repel": Kind("war.order-repel"),
    "open_gate": Kind("war.order-gate"),
    "shut_gate": Kind("war.order-gate"),
    "sap": Kind("war.order-sap", modifier=3, attacks=True),
    "surrender": Kind("war.order-surrender"),
}


class Obstacle(Struct, frozen=True):
    """Why an order is impossible. One that is `passing` may be gone once the unit has obeyed an earlier order."""

    problem: Problem
    passing: bool


def order_name(order: Order) -> Text:
    return text(f"war.action-{order.action}")


def square_of(order: Order) -> Square | None:
    return Square.read(word(order.parameters, "square"))


def difficulty(scene: Scene, unit: Unit, order: Order, earlier_orders: int = 0) -> int:
    modifier = KINDS[order.action].modifier
    if order.action == "formation":
        modifier = FORMATIONS[word(order.parameters, "formation", "line")].modifier
    elif order.action == "scale" and has_ladders(scene, unit, wall_to_scale(scene, unit, order)):
        modifier = 0
    return max(0, unit.discipline(scene.at_home(unit)) + modifier + FURTHER_ORDER * earlier_orders)


def has_ladders(scene: Scene, unit: Unit, wall: Square | None) -> bool:
    return "ladders" in unit.hauled or (wall is not None and ladders_at(wall).of(scene.ground))


def landings(scene: Scene, unit: Unit, wall: Square) -> list[Square]:
    """Squares just past a wall that look free, those inside a fort first."""
    ground, (x, y) = scene.ground, unit.square
    beyond = (
        near
        for near in ground.board.around(wall)
        if (near.x - wall.x) * (wall.x - x) + (near.y - wall.y) * (wall.y - y) > 0 and ground.admits(near, "foot")
    )
    free = (
        near
        for near in beyond
        if not (held := scene.squares.get(near)) or (held.side != unit.side and held.piece.hidden)
    )
    return sorted(free, key=lambda near: not ground.fort_at(near))


def wall_to_scale(scene: Scene, unit: Unit, order: Order) -> Square | None:
    walls = [wall for wall in scene.ground.barriers_beside(unit.square) if square_of(order) in (None, wall)]
    return next((wall for wall in walls if landings(scene, unit, wall)), next(iter(walls), None))


def gate_beside(scene: Scene, unit: Unit) -> Square | None:
    return next((at for at in scene.ground.barriers_beside(unit.square) if scene.ground.at(at).passage == "gate"), None)


def gates_to_work(scene: Scene, unit: Unit, order: Order) -> list[Square]:
    """Those that the order would open or shut. One with a unit in the gateway cannot be shut."""
    gates = scene.ground.gates_in_hand(unit.square, unit.side, shut=order.action == "open_gate")
    return [gate for gate in gates if gate not in scene.squares]


def suppose_obeyed(scene: Scene, unit: Unit, order: Order) -> None:
    """For weighing a list on a spare scene: the orders after one to open or shut a gate find it so."""
    if order.action in GATE_ORDERS:
        scene.set_ground(scene.ground.with_gates(gates_to_work(scene, unit, order), opened=order.action == "open_gate"))


def gate_to_bombard(scene: Scene, unit: Unit, order: Order) -> Square | None:
    gates = (at for at, terrain in scene.ground.features.items() if terrain.passage == "gate")
    return min((at for at in gates if square_of(order) in (None, at)), key=unit.square.steps_to, default=None)


def engines_for(scene: Scene, unit: Unit, square: Square, *, gate: bool = False) -> list[Gear]:
    metres = scene.metres(unit, square)
    return [engine for engine in unit.engines if metres <= engine.range and (engine.against_gates or not gate)]


def can_hurl(scene: Scene, unit: Unit, square: Square) -> bool:
    """A catapult is any engine heavy enough to break a gate."""
    return bool(engines_for(scene, unit, square, gate=True))


def is_reloading(scene: Scene, unit: Unit) -> bool:
    return scene.round < LOADED_IN.of(unit.piece)


def obstacles(scene: Scene, unit: Unit, order: Order, *, from_commander: bool = True) -> Iterator[Obstacle]:
    """Only what the unit's own side can see comes into it."""
    if flag(order.parameters, "drop"):
        unit = Unit(scene.catalogues, replace(unit.piece, marks=unit.piece.marks | {UNLADEN.key: True}))
    yield from _Weighing(scene, unit, order).obstacles(from_commander)


class _Weighing:
    def __init__(self, scene: Scene, unit: Unit, order: Order) -> None:
        self.scene, self.unit, self.order, self.kind = scene, unit, order, KINDS[order.action]

    def never(self, parameter: str, phrase: str, rule: str = "", **arguments: Argument) -> Obstacle:
        found = problem(parameter, rule or self.kind.rule, f"war.{phrase}", unit=self.unit.piece.name, **arguments)
        return Obstacle(found, passing=False)

    def not_now(self, parameter: str, phrase: str, rule: str = "", **arguments: Argument) -> Obstacle:
        return replace(self.never(parameter, phrase, rule, **arguments), passing=True)

    def obstacles(self, from_commander: bool) -> Iterator[Obstacle]:
        unit, action = self.unit, self.order.action
        if not unit.on_field:
            yield self.never("unit", "not-on-field", "war.orders")
            return
        if unit.stopped:
            yield self.not_now("unit", "is-stopped", "war.orders")
        if unit.morale == "routed" and action not in ("rally", "surrender"):
            yield self.not_now("unit", "is-routed", "war.routed")
        if self.kind.moves and unit.formation == "shield_wall":
            yield self.not_now("unit", "wall-cannot-move", "war.formations")
        if action in ("run", "charge") and unit.crawls:
            yield self.not_now("unit", "gear-too-slow", "war.movement")
        if ((self.kind.attacks and action != "batter") or action in ("ready", "brace")) and unit.hands_full:
            yield self.not_now("unit", "hands-full")
        yield from self.fitness(from_commander)
        yield from self.place()
        if "target" in self.kind.parameters or action == "bombard":
            yield from self.aim()

    def fitness(self, from_commander: bool) -> Iterator[Obstacle]:
        unit, parameters = self.unit, self.order.parameters
        on_foot = unit.troops.moves == "foot"
        match self.order.action:
            case "organise" if not from_commander:
                yield self.never("action", "commander-organises")
            case "organise" if unit.morale != "disorganised":
                yield self.not_now("unit", "not-disorganised")
            case "rally" if unit.morale != "routed":
                yield self.never("unit", "not-routed")
            case "regroup" if unit.morale != "organised":
                yield self.not_now("unit", "cannot-regroup")
            case "formation" if word(parameters, "formation") == "phalanx" and not on_foot:
                yield self.never("formation", "foot-only")
            case "batter" | "scale" if not on_foot:
                yield self.never("unit", "foot-only")
            case "ambush" if not unit.piece.hidden:
                yield self.never("unit", "not-hidden")
            case "sap" if not unit.troops.engineers:
                yield self.never("unit", "needs-engineers")
            case "bombard" if not unit.engines:
                yield self.never("unit", "no-engines")
            case "bombard" if is_reloading(self.scene, unit):
                yield self.never("unit", "reloading")
            case "pour" if not unit.count(word(parameters, "liquid")):
                yield self.never("liquid", "nothing-to-pour")
            case "attack" | "ambush" if flag(parameters, "fire") and not unit.troops.range:
                yield self.never("fire", "no-missiles")

    def place(self) -> Iterator[Obstacle]:
        scene, unit, order = self.scene, self.unit, self.order
        square = square_of(order)
        needed = order.action in ("move", "run") or word(order.parameters, "square")
        if needed and not (square and scene.ground.board.holds(square)):
            yield self.never("square", "off-the-field", "war.movement")
            return
        match order.action:
            case "move" | "run" if square and not scene.ground.admits(square, unit.troops.moves):
                yield self.never("square", "cannot-enter", "war.field", terrain=scene.ground.at(square).name)
            case "batter" if not gate_beside(scene, unit):
                yield self.not_now("unit", "no-gate-beside")
            case "repel" if not scene.ground.barriers_beside(unit.square):
                yield self.not_now("unit", "no-wall-beside")
            case "open_gate" if not gates_to_work(scene, unit, order):
                yield self.not_now("unit", "no-gate-to-open")
            case "shut_gate" if not gates_to_work(scene, unit, order):
                yield self.not_now("unit", "no-gate-to-shut")
            case "sap" if not scene.fort_to_sap(unit):
                yield self.not_now("unit", "no-fort-beside")
            case "scale":
                if not (wall := wall_to_scale(scene, unit, order)):
                    yield self.not_now("square", "no-wall-beside")
                elif not landings(scene, unit, wall):
                    yield self.not_now("square", "no-room-inside")

    def aim(self) -> Iterator[Obstacle]:
        scene, unit, parameters = self.scene, self.unit, self.order.parameters
        if self.order.action == "bombard" and word(parameters, "target") == GATE:
            gate = gate_to_bombard(scene, unit, self.order)
            if not gate or not engines_for(scene, unit, gate, gate=True):
                yield self.not_now("target", "no-gate-in-range")
        elif not (target := scene.foe(unit, word(parameters, "target"))):
            yield self.never("target", "target-gone")
        elif flag(parameters, "gear") and not target.breakable:
            yield self.never("gear", "no-gear-to-strike", target=target.piece.name)
        elif self.order.action == "charge" and scene.ground.touching(unit.square, target.square):
            yield self.not_now("target", "too-close", target=target.piece.name)
        elif not self.reaches(target):
            yield self.not_now("target", "out-of-reach", target=target.piece.name)

    def reaches(self, target: Unit) -> bool:
        scene, unit = self.scene, self.unit
        match self.order.action:
            case "charge":
                return bool(scene.approach(unit, target, running=True))
            case "ambush":
                return scene.can_hit(unit, target) or scene.approach(unit, target, running=False) is not None
            case "bombard":
                return bool(engines_for(scene, unit, target.square))
            case "pour":
                loaded = not is_reloading(scene, unit)
                return scene.across_a_wall(unit, target) or (loaded and can_hurl(scene, unit, target.square))
        return scene.can_hit(unit, target)
