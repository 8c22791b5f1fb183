"""Help with writing orders on a board: what a tap on a square means, and how a draft would stand."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.board import Square
from engine.rounds.inputs import Declaration, Order
from engine.rounds.state import HIDDEN, SQUARE, Piece, State
from engine.systems.d6.war import deployment
from engine.systems.d6.war.battle import Battle, orders_to_units
from engine.systems.d6.war.fog import seen_by_side
from engine.systems.d6.war.orders import GATE, KINDS, difficulty, obstacles, square_of, suppose_obeyed
from engine.systems.d6.war.scene import VOLLEY, Scene
from engine.systems.d6.war.troops import LIQUIDS
from engine.systems.d6.war.units import Unit
from engine.values import Values, flag, word


def as_deployed(battle: Battle, state: State, side: str, orders: Declaration) -> State:
    """With the side's units where its deployment would put them. Those that mean to hide are shown hidden."""
    scene = Scene(battle.catalogues, state)
    units, squares = deployment.army_of(scene, side)[0], deployment.plan(scene, side, orders)
    hiding = {unit.id for unit, order in zip(units, orders, strict=False) if flag(order.parameters, "hide")}
    pieces = (
        replace(p, marks=p.marks | {SQUARE.key: str(squares[p.id]), HIDDEN.key: p.id in hiding})
        if p.id in squares
        else p
        for p in state.pieces
    )
    return replace(state, pieces=tuple(pieces))


def difficulties(battle: Battle, state: State, orders: Declaration) -> dict[int, int]:
    """By slot, for well-formed orders."""
    scene = Scene(battle.catalogues, state)
    return {slot: difficulty(scene, unit, order, n) for slot, unit, order, n in orders_to_units(scene, orders)}


def supersedes(order: Order, earlier: Order) -> bool:
    """A unit moves once and attacks once, so a second such order is a change of mind."""
    if earlier.action not in KINDS or word(order.parameters, "unit") != word(earlier.parameters, "unit"):
        return False
    one, other = KINDS[order.action], KINDS[earlier.action]
    return order.action == earlier.action or (one.moves and other.moves) or (one.attacks and other.attacks)


def likeliest_order(battle: Battle, unit: Piece, action: str, targets: Sequence[str]) -> Order:
    """An order of that kind, at the first of `targets` and with something that the unit has to pour."""
    given: Values = {"target": targets[0]} if targets else {}
    if action == "pour":
        given["liquid"] = max(LIQUIDS, key=Unit(battle.catalogues, unit).count)
    return Order(action, {"unit": unit.id, **given})


def gives_cover(battle: Battle, state: State, square: Square) -> bool:
    painted = state.board.terrain.get(str(square), "") if state.board else ""
    return painted in battle.catalogues.terrain and battle.catalogues.terrain[painted].cover


def idle_choices(battle: Battle, state: State, order: Order) -> set[str]:
    """The parameters of a drafted order that are unset and have no use as things stand."""
    unit, target = (
        Unit(battle.catalogues, piece) if (piece := state.find(word(order.parameters, key))) else None
        for key in ("unit", "target")
    )
    square, bombarding = square_of(order), order.action == "bombard"
    useful = {
        "hide": order.action == "place" and square and gives_cover(battle, state, square),
        "drop": unit and unit.hauled,
        "gear": target and target.breakable,
        "fire": unit and target and (unit.troops.range or bombarding),
        "square": not (bombarding and target),
    }
    return {key for key, of_use in useful.items() if not (of_use or order.parameters.get(key))}


def order_toward(battle: Battle, state: State, unit_id: str, square: Square, drafted: Declaration = ()) -> Order:
    """The likeliest order for a unit that is pointed at a square, from what its side can see.

    If none is possible it is the likeliest all the same, so that its refusal can say why.
    """
    scene = Scene(battle.catalogues, seen_by_side(battle.catalogues, state, state.piece(unit_id).side))
    for _, ordered, order, _ in orders_to_units(scene, drafted):
        suppose_obeyed(scene, ordered, order)
    unit = scene.units[unit_id]
    options = [Order(action, {"unit": unit_id, **given}) for action, given in _options(scene, unit, square)]
    if state.phase == VOLLEY:
        return next((order for order in options if order.action == "bombard"), options[0])
    if moves := [o for o in drafted if o.action in ("move", "run") and word(o.parameters, "unit") == unit_id]:
        # What it could do on arriving comes before sending it somewhere else.
        arrived = Unit(scene.catalogues, unit.piece)
        arrived.square = Square.read(word(moves[0].parameters, "square")) or unit.square
        strikes = (order for order in options if not KINDS[order.action].moves)
        if strike := next((order for order in strikes if not any(obstacles(scene, arrived, order))), None):
            return strike
    return next((order for order in options if not any(obstacles(scene, unit, order))), options[-1])


def _options(scene: Scene, unit: Unit, square: Square) -> Iterator[tuple[str, Values]]:
    ground, goal = scene.ground, square
    if foe := scene.foes(unit).get(square):
        if unit.engines and not ground.touching(unit.square, square):
            # A crew that is reloading should be told so, and not sent charging.
            yield "bombard", {"target": foe.id}
            return
        for action in ("bombard", "ambush", "attack", "charge"):
            yield action, {"target": foe.id}
        for liquid in LIQUIDS:
            yield "pour", {"target": foe.id, "liquid": liquid}
    elif ground.at(square).is_barrier:
        if ground.at(square).passage == "gate":
            if square in ground.gates_in_hand(unit.square, unit.side, shut=True):
                yield "open_gate", {}
            yield "bombard", {"target": GATE, "square": str(square)}
            yield "batter", {}
        yield "scale", {"square": str(square)}
        beside = (near for near in ground.board.around(square) if ground.admits(near, unit.troops.moves))
        goal = min(beside, key=lambda at: (at.x - unit.square.x) ** 2 + (at.y - unit.square.y) ** 2, default=square)
    if not foe and goal not in scene.squares_in_reach(unit, running=False):
        yield "run", {"square": str(goal)}
    yield "move", {"square": str(goal)}
