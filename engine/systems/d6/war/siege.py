"""Engines, gates, walls and what is thrown from them."""

from engine.board import Square
from engine.rounds.inputs import Order
from engine.systems.d6.rolls import Shift, degrees
from engine.systems.d6.war.attacks import attack_roll, land
from engine.systems.d6.war.fray import Fray, arrow_at
from engine.systems.d6.war.marks import (
    GATE_ARMOUR,
    GATE_DEFENCE,
    LOADED_IN,
    UNLADEN,
    WALL_DIFFICULTY,
    gate_damage,
    gate_opened,
    ladders_at,
    sapped,
)
from engine.systems.d6.war.morale import catch_fire
from engine.systems.d6.war.moves import relocate
from engine.systems.d6.war.orders import (
    GATE,
    engines_for,
    gate_beside,
    gate_to_bombard,
    gates_to_work,
    has_ladders,
    landings,
    wall_to_scale,
)
from engine.systems.d6.war.rolls import unit_test
from engine.systems.d6.war.troops import gear_rule
from engine.systems.d6.war.units import Unit
from engine.values import word
from engine.words import text

RAM_RANKS, SAP_DIFFICULTY, RELOAD_ROUNDS = 2, 12, 2


def bombard(fray: Fray, unit: Unit, order: Order) -> None:
    """Fire every engine that reaches. A crew whose target has gone turns on the nearest foe."""
    if word(order.parameters, "target") == GATE:
        if not (gate := gate_to_bombard(fray, unit, order)):
            fray.stand_by(unit, None)
            return
        for engine in engines_for(fray, unit, gate, gate=True):
            if fray.ground.gate_health(gate):
                _reload(fray, unit)
                _strike_gate(fray, unit, gate, engine.against_gates, "war.siege-engines")
    elif target := fray.foe(unit, word(order.parameters, "target")) or fray.nearest_foe(unit):
        for engine in engines_for(fray, unit, target.square):
            if not target.on_field:
                break
            _reload(fray, unit)
            roll = attack_roll(fray, unit, "warfare", target)
            phrase, arrow = "engine-hits" if roll.success else "engine-misses", arrow_at(unit, target.square)
            fray.tell("war.siege-engines", phrase, arrow, unit=unit, target=target, gear=engine.name)
            if roll.success:
                damage = engine.damage * degrees(roll)
                land(fray, unit, target, order, damage, missile=True, pierces=engine.pierces)


def batter(fray: Fray, unit: Unit) -> None:
    if gate := gate_beside(fray, unit):
        rank = unit.troops.rank("athletics") + RAM_RANKS * ("ram" in unit.hauled)
        if "covered_ram" in unit.hauled:
            rank = fray.catalogues.gear["covered_ram"].against_gates
        _strike_gate(fray, unit, gate, rank, "war.order-batter")
    if not gate_beside(fray, unit):
        fray.stand_by(unit, None)


def work_gates(fray: Fray, unit: Unit, order: Order) -> None:
    opening = order.action == "open_gate"
    fray.reveal(unit)
    for gate in gates_to_work(fray, unit, order):
        fray.alter_ground(gate_opened(gate), opening)
    fray.tell("war.order-gate", "opens-gate" if opening else "shuts-gate", unit=unit)


def pour(fray: Fray, unit: Unit, target: Unit, order: Order) -> None:
    liquid, by_hand = fray.catalogues.gear[word(order.parameters, "liquid")], fray.across_a_wall(unit, target)
    if not by_hand:
        _reload(fray, unit)
    roll = attack_roll(fray, unit, "marksmanship" if by_hand else "warfare", target)
    fray.lose_gear(unit, liquid.key)
    phrase, arrow = "pours" if roll.success else "pours-in-vain", arrow_at(unit, target.square)
    fray.tell(gear_rule(liquid), phrase, arrow, unit=unit, target=target, gear=liquid.name)
    if roll.success:
        land(fray, unit, target, order, liquid.damage, missile=False, pierces=liquid.pierces)
        if liquid.key == "boiling_oil":
            fray.oiled.add(target.id)
            catch_fire(fray, target)


def scale(fray: Fray, unit: Unit, order: Order) -> None:
    wall = wall_to_scale(fray, unit, order)
    if not wall or not landings(fray, unit, wall):
        return
    fray.reveal(unit)
    fray.moved.add(unit.id)
    if "siege_tower" not in unit.hauled and not _climbs(fray, unit, wall):
        return
    # Whoever lay hidden behind the wall is found now.
    for square in landings(fray, unit, wall):
        if square not in fray.squares:
            put_down_gear(fray, unit, wall)
            fray.stand_by(unit, None)
            relocate(fray, unit, square, "war.order-scale", "scales")
            return
        fray.reveal(fray.squares[square])
    fray.tell("war.order-scale", "fails-to-scale", unit=unit)


def sap(fray: Fray, unit: Unit) -> None:
    if fort := fray.fort_to_sap(unit):
        fray.reveal(unit)
        fray.attacked.add(unit.id)
        roll = unit_test(fray, unit, "warfare", SAP_DIFFICULTY)
        if roll.success:
            fray.alter_ground(sapped(fort.key), sapped(fort.key).of(fray.ground) + degrees(roll))
        left = fray.ground.fort_bonus(fort)
        phrase = "saps-in-vain" if not roll.success else "saps" if left else "fort-falls"
        fray.tell("war.order-sap", phrase, unit=unit, bonus=left)
    if not fray.fort_to_sap(unit):
        fray.stand_by(unit, None)


def put_down_gear(fray: Fray, unit: Unit, wall: Square | None = None) -> None:
    """For the rest of the battle. Ladders stay at the wall, for anyone to climb."""
    if not unit.hauled:
        return
    wall = wall or next(iter(fray.ground.barriers_beside(unit.square)), None)
    if wall and "ladders" in unit.hauled:
        fray.reveal(unit)
        fray.alter_ground(ladders_at(wall), True)
    fray.mark(unit, UNLADEN, True)
    fray.tell("war.hauled-gear", "puts-gear-down", unit=unit)


def _climbs(fray: Fray, unit: Unit, wall: Square) -> bool:
    difficulty = WALL_DIFFICULTY.of(fray.ground)
    ladders = Shift(text("war.shift-ladders"), test=has_ladders(fray, unit, wall))
    climb = unit_test(fray, unit, "athletics", difficulty, ladders)
    fray.tell("war.order-scale", "climbs" if climb.success else "fails-to-scale", arrow_at(unit, wall), unit=unit)
    if not climb.success:
        return False
    for guard in fray.beside(wall):
        on_watch = guard.order.action == "repel" and guard.id not in fray.repelled and not guard.stopped
        if guard.side != unit.side and on_watch:
            fray.reveal(guard)
            with fray.table.turn_of(guard.id):
                won = unit_test(fray, guard, "athletics", climb.total + 1, against=unit).success
            fray.tell("war.order-repel", "repels" if won else "repels-in-vain", unit=guard, target=unit)
            if won:
                fray.repelled.add(guard.id)
                return False
    return True


def _strike_gate(fray: Fray, unit: Unit, gate: Square, rank: int, rule: str) -> None:
    fray.reveal(unit)
    fray.attacked.add(unit.id)
    roll = unit_test(fray, unit, "athletics", GATE_DEFENCE.of(fray.ground), rank=rank, attack=True)
    damage = max(0, rank * degrees(roll) - GATE_ARMOUR.of(fray.ground))
    if damage:
        fray.alter_ground(gate_damage(gate), gate_damage(gate).of(fray.ground) + damage)
    left = fray.ground.gate_health(gate)
    phrase = "gate-holds" if not damage else "gate-damaged" if left else "gate-breaks"
    fray.tell(rule, phrase, arrow_at(unit, gate), unit=unit, health=left)


def _reload(fray: Fray, unit: Unit) -> None:
    fray.mark(unit, LOADED_IN, fray.round + RELOAD_ROUNDS)
