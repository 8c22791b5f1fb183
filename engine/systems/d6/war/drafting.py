"""Help with writing orders on a board: what a tap on a square means, and how a draft would stand."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.board import Square
from engine.rounds.inputs import Declaration, Order
from engine.rounds.state import HIDDEN, SQUARE, Piece, State
from engine.systems.d6.war import deployment
from engine.systems.d6.war.battle import Battle, orders_to_units
from engine.systems.d6.war.battle_view import VOLLEY, BattleView
from engine.systems.d6.war.fog import seen_by_side
from engine.systems.d6.war.orders import GATE, KINDS, difficulty, obstacles, preview_gate_order, square_of
from engine.systems.d6.war.troops import LIQUIDS
from engine.systems.d6.war.units import Unit
from engine.values import Values, flag, word


def as_deployed(rules: Battle, state: State, side: str, orders: Declaration) -> State:
    """Return the state with a side's units where its deployment would put them, hidden if they mean to hide."""
    view = BattleView(rules.catalogues, state)
    units, squares = deployment.army_of(view, side)[0], deployment.plan(view, side, orders)
    hiding = {unit.id for unit, order in zip(units, orders, strict=False) if flag(order.parameters, "hide")}
    pieces = (
        replace(p, marks=p.marks | {SQUARE.key: str(squares[p.id]), HIDDEN.key: p.id in hiding})
        if p.id in squares
        else p
        for p in state.pieces
    )
    return replace(state, pieces=tuple(pieces))


def difficulties(rules: Battle, state: State, orders: Declaration) -> dict[int, int]:
    """Return the difficulty of each well-formed order, by slot."""
    view = BattleView(rules.catalogues, state)
    return {slot: difficulty(view, unit, order, n) for slot, unit, order, n in orders_to_units(view, orders)}


def supersedes(order: Order, earlier: Order) -> bool:
    """Say whether `order` replaces `earlier` in a draft.

    A unit moves once and attacks once, so a second such order is a change of mind.
    """
    if earlier.action not in KINDS or word(order.parameters, "unit") != word(earlier.parameters, "unit"):
        return False
    one, other = KINDS[order.action], KINDS[earlier.action]
    return order.action == earlier.action or (one.moves and other.moves) or (one.attacks and other.attacks)


def likeliest_order(rules: Battle, unit: Piece, action: str, targets: Sequence[str]) -> Order:
    """Return an order of that kind, at the first of `targets` and with something that the unit has to pour."""
    given: Values = {"target": targets[0]} if targets else {}
    if action == "pour":
        given["liquid"] = max(LIQUIDS, key=Unit(rules.catalogues, unit).count)
    return Order(action, {"unit": unit.id, **given})


def gives_cover(rules: Battle, state: State, square: Square) -> bool:
    painted = state.board.terrain.get(str(square), "") if state.board else ""
    return painted in rules.catalogues.terrain and rules.catalogues.terrain[painted].cover


def unused_parameters(rules: Battle, state: State, order: Order) -> set[str]:
    """Return the parameters of a drafted order that are unset and have no use as things stand."""

    def named_unit(parameter: str) -> Unit | None:
        piece = state.find(word(order.parameters, parameter))
        return Unit(rules.catalogues, piece) if piece else None

    unit, target = named_unit("unit"), named_unit("target")
    square, bombarding = square_of(order), order.action == "bombard"
    useful = {
        "hide": order.action == "place" and square and gives_cover(rules, state, square),
        "drop": unit and unit.hauled,
        "gear": target and target.breakable,
        "fire": unit and target and (unit.troops.range or bombarding),
        "square": not (bombarding and target),
    }
    return {key for key, of_use in useful.items() if not (of_use or order.parameters.get(key))}


def order_toward(rules: Battle, state: State, unit_id: str, square: Square, drafted: Declaration = ()) -> Order:
    """Return the likeliest order for a unit that is pointed at a square, from what its side can see.

    If none is possible it is the likeliest all the same, so that its refusal can say why.
    """
    view = BattleView(rules.catalogues, seen_by_side(rules.catalogues, state, state.piece(unit_id).side))
    for _, ordered, order, _ in orders_to_units(view, drafted):
        preview_gate_order(view, ordered, order)
    unit = view.units[unit_id]
    options = [Order(action, {"unit": unit_id, **given}) for action, given in _options(view, unit, square)]
    if state.phase == VOLLEY:
        return next((order for order in options if order.action == "bombard"), options[0])
    if moves := [o for o in drafted if o.action in ("move", "run") and word(o.parameters, "unit") == unit_id]:
        # What it could do on arriving comes before sending it somewhere else.
        arrived = Unit(view.catalogues, unit.piece)
        arrived.square = Square.read(word(moves[0].parameters, "square")) or unit.square
        strikes = (order for order in options if not KINDS[order.action].moves)
        if strike := next((order for order in strikes if not any(obstacles(view, arrived, order))), None):
            return strike
    return next((order for order in options if not any(obstacles(view, unit, order))), options[-1])


def _options(view: BattleView, unit: Unit, square: Square) -> Iterator[tuple[str, Values]]:
    ground, goal = view.ground, square
    if foe := view.foes(unit).get(square):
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
    if not foe and goal not in view.squares_in_reach(unit, running=False):
        yield "run", {"square": str(goal)}
    yield "move", {"square": str(goal)}
