"""What else goes in a deployment when a battle uses tactics: first orders, terms, and the opening volley's aims."""

from collections.abc import Iterator, Mapping

from engine.fields import Choice, Field, Problem, choices, problem
from engine.rounds.inputs import NO_ORDER, Action, Declaration, Order, Slot
from engine.systems.d6.war import parley
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.marks import AIM
from engine.systems.d6.war.orders import GATE, engines_for, gate_to_bombard, square_of
from engine.systems.d6.war.units import Unit, is_present
from engine.values import Row, flag, word
from engine.words import message, text

RULE = "war.deployment"
FIRST_ORDER = Field(
    "first_order",
    text("war.first-order"),
    "choice",
    choices=choices("war.first-order-", "attack", "defend", "brace", "repel", "none"),
    rule=RULE,
)
# As an aim: the nearest foe of the type whose key follows.
_OF_TYPE = "type:"


def slots(view: BattleView, side: str) -> tuple[Slot, ...]:
    """Return the optional slots that follow the army's own: one for terms, and one for each crew."""
    terms = Slot(text("war.title-parley"), (parley.NO_TERMS, parley.OFFER), optional=True)
    kinds = (
        Choice(_OF_TYPE + kind.key, message("war.aim-at-type", type=kind.name).as_text())
        for kind in view.catalogues.unit_types.values()
    )
    gate = (Choice(GATE, text("war.a-gate")),) if _has_gate_to_break(view, side) else ()
    aims = (Choice("", text("war.aim-nearest")), *gate, *kinds)
    found = [terms]
    for crew in _crews(view, side):
        usual = GATE if gate and any(engine.against_gates for engine in crew.engines) else ""
        fields = (
            Field("at", text("war.target"), "choice", usual, choices=aims, rule="war.siege-engines"),
            Field("square", text("war.aim-square"), "square"),
        )
        actions = (
            Action("aim", text("war.action-aim"), fields, "war.siege-engines"),
            Action("hold", text("war.action-hold"), rule="war.siege-engines"),
        )
        found.append(Slot(message("war.volley-of", unit=crew.piece.name).as_text(), actions, optional=True))
    return tuple(found)


def problems(view: BattleView, orders: Declaration) -> Iterator[Problem]:
    for index, order in enumerate(orders):
        if order.action == parley.OFFER.key and not word(order.parameters, "terms").strip():
            yield problem(f"{index}.terms", parley.RULE, "war.say-the-terms")
        elif order.action == "aim" and word(order.parameters, "square"):
            square = square_of(order)
            if not (square and view.ground.board.holds(square)):
                yield problem(f"{index}.square", "war.siege-engines", "war.off-the-field")


def give_first_orders(battle: BattleRound, side: str, units: list[Unit], orders: Declaration, extra: int) -> None:
    """Give the deployed units their first standing orders, and note the aims, whose slots start at `extra`."""
    placings = dict(zip((unit.id for unit in units), orders, strict=False))
    aims = iter(orders[extra + 1 :])
    for unit in units:
        first = word(placings.get(unit.id, NO_ORDER).parameters, FIRST_ORDER.key, "attack")
        aim = next(aims, NO_ORDER) if unit.engines else NO_ORDER
        if not unit.on_field:
            continue
        if first != "none":
            battle.set_standing_order(unit, Order(first))
        if unit.engines:
            battle.mark(unit, AIM, (_aim_row(battle, side, unit, aim),))


def offers_made(declarations: Mapping[str, Declaration]) -> dict[str, Declaration]:
    """Return, by commander, the offers of terms that came with the deployments."""
    return {
        leader: (order,)
        for leader, orders in declarations.items()
        for order in orders
        if order.action == parley.OFFER.key
    }


def volley_order(battle: BattleRound, crew: Unit) -> Order:
    """Turn the aim that a crew was given at deployment into an order, now that the enemy can be seen."""
    aim = next(iter(AIM.of(crew.piece)), {})
    battle.mark(crew, AIM, None)
    if flag(aim, "hold"):
        return Order("hold")
    at, order = word(aim, "at"), Order("bombard", {"target": GATE, "square": word(aim, "square")})
    square, foes = square_of(order), battle.foes(crew)
    in_range = {where: foe for where, foe in foes.items() if engines_for(battle, crew, where)}
    if square in in_range and square:
        return Order("bombard", {"target": in_range[square].id})
    for at_gate in (order, Order("bombard", {"target": GATE})) if at == GATE else ():
        if (gate := gate_to_bombard(battle, crew, at_gate)) and engines_for(battle, crew, gate, gate=True):
            return at_gate
    wanted = [where for where, foe in in_range.items() if any(_OF_TYPE + kind.key == at for kind in foe.troops.types)]
    if wanted:
        return Order("bombard", {"target": in_range[min(wanted, key=crew.square.steps_to)].id})
    return Order("bombard")


def _aim_row(view: BattleView, side: str, crew: Unit, aim: Order) -> Row:
    """A crew that was told nothing goes for the gate if it can, and keeps quiet if it is hidden."""
    if aim.action == "aim":
        return {"at": word(aim.parameters, "at"), "square": word(aim.parameters, "square")}
    if aim.action == "hold" or crew.piece.hidden:
        return {"hold": True}
    return {"at": GATE if _has_gate_to_break(view, side) else ""}


def _crews(view: BattleView, side: str) -> list[Unit]:
    return [unit for unit in view.units.values() if unit.side == side and is_present(unit.piece) and unit.engines]


def _has_gate_to_break(view: BattleView, side: str) -> bool:
    shut = any(terrain.passage == "gate" for terrain in view.ground.features.values())
    return shut and not view.ground.has_walls(side)
