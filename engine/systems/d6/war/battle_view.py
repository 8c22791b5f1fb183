"""A battle as it stands, indexed so that no question about it searches the whole field."""

from collections.abc import Collection
from functools import cached_property

from engine.board import Square
from engine.rounds.state import Piece, State
from engine.systems.d6.war.ground import Area, Fort, Ground
from engine.systems.d6.war.house_rules import Catalogues
from engine.systems.d6.war.marks import GUARD, HOME_SIDE, VOLLEY_ROUND, WORKS
from engine.systems.d6.war.routes import Routes
from engine.systems.d6.war.units import FORMATIONS, NOWHERE, Unit, is_unit

DEPLOYMENT, PARLEY, VOLLEY, ORDERS, OVER = "deployment", "parley", "volley", "orders", "over"
MANTLET_DEFENCE = 5
# Off the Defence of a unit that is sapping a wall or repelling ladders.
EXPOSED_PENALTY = 5
_GEAR_DEFENCE = {"covered_ram": 5, "testudo": 10, "siege_tower": 5}


def phase_of(state: State) -> str:
    return state.phase or DEPLOYMENT


def round_number(state: State) -> int:
    """Return the number of the battle round about to be played. The opening volley is round 0."""
    return state.round - VOLLEY_ROUND.of(state) if state.phase == ORDERS else 0


class BattleView:
    """Answers questions about a battle's state: who is where, who can reach whom, and how well they are covered."""

    def __init__(self, catalogues: Catalogues, state: State) -> None:
        self.catalogues, self.round = catalogues, round_number(state)
        self.ground = Ground(catalogues, state)
        self.units = {piece.id: Unit(catalogues, piece) for piece in state.pieces if is_unit(piece)}
        self.leaders: dict[str, Piece] = {piece.id: piece for piece in state.pieces if not is_unit(piece)}
        self.index_squares()

    def index_squares(self) -> None:
        for unit in self.units.values():
            if not self.ground.board.holds(unit.square):
                unit.square = NOWHERE
        self.squares = {unit.square: unit for unit in self.units.values() if unit.on_field}

    @cached_property
    def routes(self) -> Routes:
        return Routes(self.ground)

    def set_ground(self, ground: Ground) -> None:
        self.ground, self.routes = ground, Routes(ground)

    def at_home(self, unit: Unit) -> bool:
        return HOME_SIDE.of(self.ground) == unit.side

    def metres(self, unit: Unit, square: Square) -> int:
        return self.ground.board.metres_between(unit.square, square)

    def steps(self, metres: int) -> int:
        """Return how many squares a move of so many metres covers: at least one, if it moves at all."""
        return max(1, metres // self.ground.board.metres) if metres else 0

    def beside(self, square: Square) -> list[Unit]:
        return [self.squares[near] for near in self.ground.board.around(square) if near in self.squares]

    def foes(self, unit: Unit) -> dict[Square, Unit]:
        """Return the enemies that a unit can see.

        Routes go by these alone, or a detour would give a hidden one away.
        """
        side = unit.side
        return {at: foe for at, foe in self.squares.items() if foe.side != side and not foe.piece.hidden}

    def foe(self, unit: Unit, foe_id: str) -> Unit | None:
        """Return the unit of that id, if it is an enemy on the field and in sight."""
        foe = self.units.get(foe_id)
        return foe if foe and foe.side != unit.side and foe.on_field and not foe.piece.hidden else None

    def nearest_foe(self, unit: Unit) -> Unit | None:
        foes = self.foes(unit)
        if not foes:
            return None
        return foes[min(foes, key=lambda at: (unit.square.steps_to(at), at))]

    def can_hit(self, unit: Unit, target: Unit) -> bool:
        steps = unit.square.steps_to(target.square)
        in_range = steps * self.ground.board.metres <= unit.troops.range
        return in_range or (steps == 1 and self.ground.touching(unit.square, target.square))

    def nearest_in_reach(self, unit: Unit) -> Unit | None:
        for other in self.beside(unit.square):
            if self.foe(unit, other.id) and self.can_hit(unit, other):
                return other
        nearest = self.nearest_foe(unit) if unit.troops.range else None
        return nearest if nearest and self.can_hit(unit, nearest) else None

    def way_to(self, unit: Unit, goal: Square, foes: Collection[Square], *, running: bool) -> list[Square]:
        """Return the shortest route, or a way round rough ground if only that gets the unit there this round."""
        area, moves = Area(goal, goal), unit.troops.moves
        path = self.routes.find(unit.square, area, moves, foes)
        if self.affordable(unit, path, running=running) < len(path):
            for slowed, rougher in self.ground.rougher.items():
                steps = self.steps(unit.movement(running=running, slowed=slowed))
                if len(path) <= steps and goal not in rougher:
                    detour = self.routes.find(unit.square, area, moves, rougher.union(foes))
                    if detour[-1:] == [goal] and len(detour) <= steps:
                        return detour
        return path

    def squares_in_reach(self, unit: Unit, *, running: bool) -> frozenset[Square]:
        """Return the free squares that `way_to` gets a unit to this round."""
        reached: set[Square] = set()
        for slowed, rougher in self.ground.rougher.items():
            steps = self.steps(unit.movement(running=running, slowed=slowed))
            reached.update(self.routes.within(unit.square, steps, unit.troops.moves, rougher.union(self.foes(unit))))
        return frozenset(reached - self.squares.keys())

    def affordable(self, unit: Unit, path: list[Square], *, running: bool = False, halved: bool = False) -> int:
        """Return how many steps of `path` a unit can take. The worst ground that it enters slows the whole move."""
        slowed, allowed = -1, 0
        for taken, square in enumerate(path):
            if (slows := self.ground.at(square).slows) > slowed:
                slowed = slows
                allowed = self.steps(unit.movement(running=running, slowed=slowed) // (2 if halved else 1))
            if taken >= allowed:
                return taken
        return len(path)

    def approach(self, unit: Unit, target: Unit, *, running: bool) -> list[Square] | None:
        """Return the way to a free square beside the target, or None if the unit cannot get there this round."""
        if self.ground.touching(unit.square, target.square):
            return []
        if unit.square.steps_to(target.square) - 1 > self.steps(unit.movement(running=running)):
            return None
        foes, moves = self.foes(unit), unit.troops.moves
        ends = (
            near
            for near in self.ground.board.around(target.square)
            if self.ground.admits(near, moves) and self.ground.touching(near, target.square) and near not in foes
        )
        for end in sorted(ends, key=unit.square.steps_to):
            if end in self.squares and self.squares[end].side == unit.side:
                continue
            path = self.way_to(unit, end, foes, running=running)
            if path[-1:] == [end] and self.affordable(unit, path, running=running) == len(path):
                return path
        return None

    def fort_to_sap(self, unit: Unit) -> Fort | None:
        """Return an enemy fort with nothing but its wall between it and the unit."""
        standing = (fort for fort in self.ground.forts if fort.side != unit.side and self.ground.fort_bonus(fort))
        return next((fort for fort in standing if fort.area.steps_to(unit.square) <= 2), None)

    def across_a_wall(self, unit: Unit, target: Unit) -> bool:
        """Say whether the two stand on either side of the same stretch of wall."""
        shared = any(wall.steps_to(target.square) == 1 for wall in self.ground.barriers_beside(unit.square))
        return shared and not self.ground.touching(unit.square, target.square)

    def defence(self, unit: Unit, attacker: Unit, *, melee: bool, marksmanship: bool = False) -> int:
        """Return a unit's Defence against one attack, with its formation, ground, shelter and gear."""
        piece, formation, hauled = unit.piece, FORMATIONS[unit.formation], unit.hauled
        total = GUARD.of(piece) if GUARD.is_set(piece) else unit.troops.defence + WORKS.of(piece)
        total += formation.against_melee if melee else formation.against_missiles
        total += self.ground.at(unit.square).defence + self._shelter(unit, attacker, melee=melee)
        total += sum(_GEAR_DEFENCE.get(gear, 0) for gear in hauled)
        if marksmanship and "mantlet" in hauled:
            total += MANTLET_DEFENCE
        if unit.order.action in ("sap", "repel"):
            total -= EXPOSED_PENALTY
        return max(1, total)

    def _shelter(self, unit: Unit, attacker: Unit, *, melee: bool) -> int:
        fort = self.ground.fort_at(unit.square)
        if fort and fort.side == unit.side:
            inside = [
                u for u in self.units.values() if u.side == unit.side and u.on_field and fort.area.holds(u.square)
            ]
            if unit in inside[: fort.kind.holds]:
                return 0 if melee and fort.area.holds(attacker.square) else self.ground.fort_bonus(fort)
        if self.ground.fort_at(attacker.square) and not fort:
            return 0
        return self.ground.shelter(unit.square, attacker.square)
