"""Secret deployment: a square for each unit, and a unit for each leader."""

from collections import Counter
from collections.abc import Iterator, Mapping

from engine.board import Square
from engine.fields import Choice, Field, Problem, problem
from engine.rounds.inputs import NO_ORDER, Action, Declaration, Order, Slot
from engine.rounds.state import HIDDEN, Piece
from engine.systems.d6.abilities import passive
from engine.systems.d6.war.fray import Fray
from engine.systems.d6.war.ground import Ground
from engine.systems.d6.war.marks import HAS_SURPRISE, RIDES_WITH
from engine.systems.d6.war.morale import leave
from engine.systems.d6.war.orders import square_of
from engine.systems.d6.war.rolls import unit_test
from engine.systems.d6.war.scene import Scene
from engine.systems.d6.war.units import Unit, is_present
from engine.values import flag, word
from engine.words import Text, message, text

RULE = "war.deployment"


class _Room:
    """The squares of a side's zone, best first, and which are taken."""

    def __init__(self, ground: Ground, side: str, taken: set[Square]) -> None:
        self.ground, self.side, self.taken = ground, side, taken
        self.zone = ground.camps[side].zone
        self.in_forts: Counter[str] = Counter()
        self._ranked: list[Square] = []

    def refusal(self, unit: Unit, square: Square | None) -> tuple[str, str] | None:
        """A rule and a phrase."""
        if not square or not self.zone.holds(square) or not self.ground.board.holds(square):
            return RULE, "war.outside-zone"
        if square in self.taken:
            return RULE, "war.square-taken"
        if not self.ground.admits(square, unit.troops.moves):
            return "war.field", "war.cannot-stand"
        fort = self.ground.fort_at(square)
        if fort and (fort.side != self.side or self.in_forts[fort.key] >= fort.kind.holds):
            return "war.forts", "war.fort-full"
        return None

    def take(self, square: Square) -> None:
        self.taken.add(square)
        if fort := self.ground.fort_at(square):
            self.in_forts[fort.key] += 1

    def best_for(self, unit: Unit) -> Square | None:
        """Inside a fort while there is room, and then along the front of the zone from its middle outward."""
        self._ranked = self._ranked or sorted(self.zone.squares(), key=self._merit)
        return next((at for at in self._ranked if at not in self.taken and not self.refusal(unit, at)), None)

    def _merit(self, square: Square) -> tuple[int, ...]:
        first, last, edge = self.zone.first, self.zone.last, self.ground.camps[self.side].edge
        back = {"south": square.y, "north": -square.y, "east": square.x, "west": -square.x}[edge]
        aside = 2 * square.x - first.x - last.x if edge in ("north", "south") else 2 * square.y - first.y - last.y
        return not (self.ground.forts and self.ground.fort_at(square)), back, abs(aside)


def army_of(scene: Scene, side: str) -> tuple[list[Unit], list[Piece]]:
    """Its units and then its leaders, in the order of a deployment's slots."""
    units = [unit for unit in scene.units.values() if unit.side == side and is_present(unit.piece)]
    return units, [leader for leader in scene.leaders.values() if leader.side == side and is_present(leader)]


def plan(
    scene: Scene, side: str, orders: Declaration = (), taken: frozenset[Square] = frozenset()
) -> dict[str, Square]:
    """Squares by unit: those asked for where they can be had, and the best that are left for the rest."""
    room, units, squares = _Room(scene.ground, side, set(taken)), army_of(scene, side)[0], {}
    for unit, order in zip(units, (*orders, *[NO_ORDER] * len(units)), strict=False):
        if (square := square_of(order) or unit.piece.square) and not room.refusal(unit, square):
            room.take(square)
            squares[unit.id] = square
    for unit in units:
        if unit.id not in squares and (square := room.best_for(unit)):
            room.take(square)
            squares[unit.id] = square
    return squares


def slots(scene: Scene, side: str) -> tuple[Slot, ...]:
    (units, leaders), squares = army_of(scene, side), plan(scene, side)
    hide = Field("hide", text("war.hide"), "flag", rule="war.hidden")
    escorts = tuple(Choice(unit.id, Text.plain(unit.piece.name)) for unit in units)
    found = []
    for unit in units:
        square = Field("square", text("war.square"), "square", str(squares.get(unit.id, "")), rule=RULE)
        found.append(
            Slot(Text.plain(unit.piece.name), (Action("place", text("war.action-place"), (square, hide), RULE),))
        )
    for index, leader in enumerate(leaders if units else ()):
        escort = Field("unit", text("war.unit"), "choice", units[index % len(units)].id, choices=escorts, rule=RULE)
        found.append(Slot(Text.plain(leader.name), (Action("ride", text("war.action-ride"), (escort,), RULE),)))
    return tuple(found)


def usual_orders(scene: Scene, side: str) -> Declaration:
    actions = (slot.actions[0] for slot in slots(scene, side))
    return tuple(Order(action.key, {field.key: field.initial for field in action.fields}) for action in actions)


def problems(scene: Scene, side: str, orders: Declaration) -> Iterator[Problem]:
    """A unit whose square is left blank is found one."""
    room = _Room(scene.ground, side, set())
    for index, (unit, order) in enumerate(zip(army_of(scene, side)[0], orders, strict=False)):
        if not word(order.parameters, "square"):
            continue
        if refusal := room.refusal(unit, square := square_of(order)):
            yield problem(f"{index}.square", *refusal, unit=unit.piece.name)
        elif square:
            room.take(square)
            if flag(order.parameters, "hide") and not scene.ground.at(square).cover:
                yield problem(f"{index}.hide", "war.hidden", "war.no-cover", unit=unit.piece.name)


def remarks(scene: Scene, side: str) -> Iterator[Text]:
    zone = scene.ground.camps[side].zone
    yield message("war.your-zone", first=str(zone.first), last=str(zone.last)).as_text()


def play(fray: Fray, declarations: Mapping[str, Declaration]) -> None:
    by_side = {fray.leaders[leader].side: orders for leader, orders in declarations.items()}
    placed: dict[str, Square] = {}
    hiding: list[Unit] = []
    for side in fray.ground.camps:
        orders, (units, leaders) = by_side.get(side, ()), army_of(fray, side)
        placed |= plan(fray, side, orders, frozenset(placed.values()))
        hiding += (unit for unit, order in zip(units, orders, strict=False) if flag(order.parameters, "hide"))
        escorts = [unit.id for unit in units if unit.id in placed]
        asked = (*orders[len(units) :], *[NO_ORDER] * len(leaders))
        for leader, order in zip(leaders if escorts else (), asked, strict=False):
            wanted = word(order.parameters, "unit")
            fray.mark_leader(leader, RIDES_WITH, escort := wanted if wanted in escorts else escorts[0])
            fray.whisper(side, RULE, "rides-with", leader=leader, unit=fray.units[escort])
    for unit in fray.units.values():
        fray.place(unit, placed.get(unit.id))
    for unit in [unit for unit in hiding if unit.on_field and fray.ground.at(unit.square).cover]:
        _hide(fray, unit)
    for unit in fray.units.values():
        if unit.on_field:
            fray.table.tell(RULE, "war.deploys", minor=True, unit=unit.piece, square=str(unit.square))
        elif is_present(unit.piece):
            leave(fray, unit, RULE, "finds-no-room")
    for side, camp in fray.ground.camps.items():
        in_sight = [unit.piece.name for unit in army_of(fray, side)[0] if not unit.piece.hidden]
        with fray.table.turn_of(side):
            fray.tell(
                RULE, "takes-the-field" if in_sight else "out-of-sight", side=camp.name, units=", ".join(in_sight)
            )


def _hide(fray: Fray, unit: Unit) -> None:
    foes = (other for other in fray.squares.values() if other.side != unit.side)
    lookout = min(foes, key=lambda foe: foe.square.steps_to(unit.square), default=None)
    with fray.table.turn_of(unit.id):
        roll = unit_test(
            fray, unit, "stealth", passive(lookout.piece.sheet, "awareness") if lookout else 0, against=lookout
        )
        unseen = roll.success and not (lookout and lookout.square.steps_to(unit.square) == 1)
        if unseen:
            fray.mark(unit, HIDDEN, True)
            fray.mark(unit, HAS_SURPRISE, True)
        fray.whisper(unit.side, "war.hidden", "hides" if unseen else "fails-to-hide", unit=unit)
