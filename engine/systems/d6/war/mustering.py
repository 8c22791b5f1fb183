"""From two armies and a field to the state that a battle opens with."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from engine.board import MAX_SIDE, Square
from engine.fields import Problem, field_problems, problem
from engine.rounds.state import PHASE, Piece, State
from engine.systems.d6.character import is_dead
from engine.systems.d6.war import deployment
from engine.systems.d6.war.battle import Battle
from engine.systems.d6.war.battle_view import DEPLOYMENT, BattleView
from engine.systems.d6.war.battlefields import Battlefield
from engine.systems.d6.war.ground import EDGES
from engine.systems.d6.war.houses import RosterUnit
from engine.systems.d6.war.marks import FORTS, HOME_SIDE, ROLE, SIDES, SKIPS_EMPTY_VOLLEY, WORKS
from engine.systems.d6.war.troops import Troops
from engine.values import Row, Values


class Leader(Struct, frozen=True):
    """A character, with their D6 sheet. `id` becomes their piece's id."""

    id: str
    name: str
    sheet: Values


class Army(Struct, frozen=True):
    """`side` is a key and `name` is for readers. An army that is `dug_in` had time to build field works."""

    side: str
    name: str
    commander: Leader
    units: tuple[RosterUnit, ...]
    lieutenants: tuple[Leader, ...] = ()
    at_home: bool = False
    dug_in: bool = False


def lieutenants_allowed(units: int) -> int:
    return units // 2


def opening_problems(rules: Battle, field: Battlefield, attacker: Army, defender: Army) -> list[Problem]:
    """List why this battle cannot start. A problem's field is `attacker`, `defender`, `board` or a setting's key."""
    armies = {"attacker": attacker, "defender": defender}
    found = [
        *battlefield_problems(rules, field),
        *(p for role, army in armies.items() for p in _army_problems(role, army)),
    ]
    members = [each for army in armies.values() for each in _members(army)]
    counts = Counter(member.id for member in members)
    if twice := next((m for m in members if counts[m.id] > 1 or not m.id or "/" in m.id), None):
        found.append(problem("defender", "war.leaders", "war.listed-twice", name=twice.name))
    if (
        attacker.side == defender.side
        or not (attacker.side and defender.side)
        or (attacker.at_home and defender.at_home)
    ):
        found.append(problem("defender", "war.leaders", "war.sides-alike"))
    if found:
        return found
    view = BattleView(rules.catalogues, opening_state(rules, field, attacker, defender))
    for role, army in armies.items():
        placed = deployment.plan(view, army.side)
        found += (problem(role, "war.deployment", "war.no-room", unit=u.name) for u in army.units if u.id not in placed)
    return found


def opening_state(rules: Battle, field: Battlefield, attacker: Army, defender: Army) -> State:
    """Return the state before deployment, for a battle that has no `opening_problems`."""
    sides: tuple[Row, ...] = tuple(
        {"key": army.side, "name": army.name, "edge": position.edge, **position.zone.as_row()}
        for army, position in ((attacker, field.attacker), (defender, field.defender))
    )
    forts: tuple[Row, ...] = tuple(
        {"key": fort.key, "kind": fort.kind, "side": defender.side, **fort.area.as_row()} for fort in field.forts
    )
    marks: Values = {
        **field.settings,
        PHASE.key: DEPLOYMENT,
        SIDES.key: sides,
        FORTS.key: forts,
        SKIPS_EMPTY_VOLLEY.key: True,
    }
    if host := next((army for army in (attacker, defender) if army.at_home), None):
        marks[HOME_SIDE.key] = host.side
    return State((*_pieces(rules, attacker), *_pieces(rules, defender)), marks=marks, board=field.board)


def _members(army: Army) -> tuple[Leader | RosterUnit, ...]:
    return army.commander, *army.lieutenants, *army.units


def _pieces(rules: Battle, army: Army) -> Iterator[Piece]:
    for leader in (army.commander, *army.lieutenants):
        role = "commander" if leader is army.commander else "lieutenant"
        yield Piece(leader.id, leader.name, army.side, leader.sheet, {ROLE.key: role})
    engineers = any(Troops(rules.catalogues, unit.sheet).engineers for unit in army.units)
    for unit in army.units:
        piece = Piece(unit.id, unit.name, army.side, unit.sheet, commander=army.commander.id)
        yield replace(piece, marks={WORKS.key: 2 if engineers else 1}) if army.dug_in else piece


def _army_problems(role: str, army: Army) -> Iterator[Problem]:
    if not army.units:
        yield problem(role, "war.leaders", "war.no-units", side=army.name)
    if len(army.lieutenants) > (most := lieutenants_allowed(len(army.units))):
        yield problem(role, "war.leaders", "war.too-many-lieutenants", side=army.name, limit=most)
    for leader in (army.commander, *army.lieutenants):
        if is_dead(leader.sheet):
            yield problem(role, "war.leaders", "war.leader-is-dead", name=leader.name)


def battlefield_problems(rules: Battle, field: Battlefield) -> Iterator[Problem]:
    board, known = field.board, rules.catalogues
    yield from field_problems(rules.settings(), field.settings)
    if not (0 < board.width <= MAX_SIDE and 0 < board.height <= MAX_SIDE and board.metres > 0):
        yield problem("board", "war.field", "war.bad-board", limit=MAX_SIDE)
        return
    for written, kind in board.terrain.items():
        if not (square := Square.read(written)) or not board.holds(square) or kind not in known.terrain:
            yield problem("board", "war.field", "war.bad-terrain", square=written)
            break
    one, other = field.attacker, field.defender
    areas = (one.zone, other.zone, *(fort.area for fort in field.forts))
    if not all(board.holds(area.first) and board.holds(area.last) and area.holds(area.first) for area in areas):
        yield problem("board", "war.deployment", "war.area-off-the-field")
    elif any(other.zone.holds(square) for square in one.zone.squares()):
        yield problem("board", "war.deployment", "war.zones-overlap")
    if one.edge == other.edge or one.edge not in EDGES or other.edge not in EDGES:
        yield problem("board", "war.field", "war.same-edge")
    if any(fort.kind not in known.forts for fort in field.forts):
        yield problem("board", "war.forts", "war.unknown-fort")
