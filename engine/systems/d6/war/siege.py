"""Engines, gates, walls and what is thrown from them."""

from engine.board import Square
from engine.contract.tactics import USES_TACTICS
from engine.rounds.audience import GM_ONLY
from engine.rounds.inputs import Order
from engine.rounds.workings import Sum
from engine.systems.d6.rolls import Shift, degrees
from engine.systems.d6.war.attacks import attack_roll, blow_of, land_hit, past_armour, scorch
from engine.systems.d6.war.battle_round import BattleRound, arrow_at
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
from engine.systems.d6.war.morale import catch_fire, hurt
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
from engine.values import flag, word
from engine.words import text

RAM_RANKS = 2
SAP_DIFFICULTY = 12
RELOAD_ROUNDS = 2


def bombard(battle: BattleRound, unit: Unit, order: Order) -> None:
    """Fire every engine that reaches. A crew whose target has gone turns on the nearest foe."""
    if word(order.parameters, "target") == GATE:
        if not (gate := gate_to_bombard(battle, unit, order)):
            battle.set_standing_order(unit, None)
            return
        for engine in engines_for(battle, unit, gate, gate=True):
            if battle.ground.gate_health(gate):
                _reload(battle, unit)
                _strike_gate(battle, unit, gate, engine.against_gates, "war.siege-engines")
    elif target := battle.foe(unit, word(order.parameters, "target")) or battle.nearest_foe(unit):
        _fire_at(battle, unit, target, order)


def _fire_at(battle: BattleRound, unit: Unit, target: Unit, order: Order) -> None:
    """Roll for each engine. Where shots land together, what gets through the armour is dealt at the end, as one."""
    option = battle.catalogues.crew_shots
    together = option == "together" or (option == "usual" and USES_TACTICS.of(battle.ground))
    landing: Sum | None = None
    for engine in engines_for(battle, unit, target.square):
        if not target.on_field:
            break
        _reload(battle, unit)
        roll = attack_roll(battle, unit, "warfare", target)
        phrase, arrow = "engine-hits" if roll.success else "engine-misses", arrow_at(unit, target.square)
        blow = blow_of(battle, unit, roll, Sum.of(engine.damage, engine.name)) if roll.success else None
        waits = together and not (flag(order.parameters, "gear") and target.breakable)
        if blow and waits:
            # The two sides learn only what the shots come to together.
            through = past_armour(target, blow, pierces=engine.pierces)
            damage = battle.table.work_out(GM_ONLY, text("war.sum-through"), through)
            add = landing.plus if landing else Sum.of
            landing = add(damage, engine.name, carried=True, audience=GM_ONLY)
        battle.tell("war.siege-engines", phrase, arrow, unit=unit, target=target, gear=engine.name)
        if blow and not waits:
            land_hit(battle, unit, target, order, blow, missile=True, pierces=engine.pierces)
    if landing:
        hurt(battle, target, landing, unit.side, one_state_at_most=True)
        scorch(battle, target, order)


def batter(battle: BattleRound, unit: Unit) -> None:
    """Strike the gate beside the unit, with its ram if it has one."""
    if gate := gate_beside(battle, unit):
        rank = unit.troops.rank("athletics")
        if "covered_ram" in unit.hauled:
            rank = battle.catalogues.gear["covered_ram"].against_gates
        elif "ram" in unit.hauled:
            rank += RAM_RANKS
        _strike_gate(battle, unit, gate, rank, "war.order-batter")
    if not gate_beside(battle, unit):
        battle.finish_order(unit)


def work_gates(battle: BattleRound, unit: Unit, order: Order) -> None:
    opening = order.action == "open_gate"
    battle.reveal(unit)
    for gate in gates_to_work(battle, unit, order):
        battle.alter_ground(gate_opened(gate), opening)
    battle.tell("war.order-gate", "opens-gate" if opening else "shuts-gate", unit=unit)


def pour(battle: BattleRound, unit: Unit, target: Unit, order: Order) -> None:
    """Pour boiling water or oil over a wall, or hurl it from a catapult."""
    liquid = battle.catalogues.gear[word(order.parameters, "liquid")]
    by_hand = battle.across_a_wall(unit, target)
    if not by_hand:
        _reload(battle, unit)
    roll = attack_roll(battle, unit, "marksmanship" if by_hand else "warfare", target)
    battle.lose_gear(unit, liquid.key)
    phrase, arrow = "pours" if roll.success else "pours-in-vain", arrow_at(unit, target.square)
    battle.tell(gear_rule(liquid), phrase, arrow, unit=unit, target=target, gear=liquid.name)
    if roll.success:
        land_hit(battle, unit, target, order, Sum.of(liquid.damage, liquid.name), missile=False, pierces=liquid.pierces)
        if liquid.key == "boiling_oil":
            battle.oiled.add(target.id)
            catch_fire(battle, target)


def scale(battle: BattleRound, unit: Unit, order: Order) -> None:
    """Try to climb a wall and come down on the other side."""
    wall = wall_to_scale(battle, unit, order)
    if not wall or not landings(battle, unit, wall):
        return
    battle.reveal(unit)
    battle.moved.add(unit.id)
    if "siege_tower" not in unit.hauled and not _climbs(battle, unit, wall):
        return
    # Whoever lay hidden behind the wall is found now.
    for square in landings(battle, unit, wall):
        if square not in battle.squares:
            put_down_gear(battle, unit, wall)
            battle.finish_order(unit)
            relocate(battle, unit, square, "war.order-scale", "scales")
            return
        battle.reveal(battle.squares[square])
    battle.tell("war.order-scale", "fails-to-scale", unit=unit)


def sap(battle: BattleRound, unit: Unit) -> None:
    """Undermine a fort, which loses a point of its bonus for each degree of success."""
    if fort := battle.fort_to_sap(unit):
        battle.reveal(unit)
        battle.attacked.add(unit.id)
        roll = unit_test(battle, unit, "warfare", difficulty=SAP_DIFFICULTY)
        if roll.success:
            bonus = Sum.of(battle.ground.fort_bonus(fort), text("working.before"))
            bonus = bonus.minus(degrees(roll), text("working.degrees")).at_least(0)
            battle.table.work_out(unit.piece, text("war.sum-fort"), bonus)
            battle.alter_ground(sapped(fort.key), sapped(fort.key).of(battle.ground) + degrees(roll))
        left = battle.ground.fort_bonus(fort)
        if not roll.success:
            phrase = "saps-in-vain"
        elif left:
            phrase = "saps"
        else:
            phrase = "fort-falls"
        battle.tell("war.order-sap", phrase, unit=unit, bonus=left)
    if not battle.fort_to_sap(unit):
        battle.finish_order(unit)


def put_down_gear(battle: BattleRound, unit: Unit, wall: Square | None = None) -> None:
    """Drop hauled gear for the rest of the battle. Ladders stay at the wall, for anyone to climb."""
    if not unit.hauled:
        return
    wall = wall or next(iter(battle.ground.barriers_beside(unit.square)), None)
    if wall and "ladders" in unit.hauled:
        battle.reveal(unit)
        battle.alter_ground(ladders_at(wall), True)
    battle.mark(unit, UNLADEN, True)
    battle.tell("war.hauled-gear", "puts-gear-down", unit=unit)


def _climbs(battle: BattleRound, unit: Unit, wall: Square) -> bool:
    """Roll the climb, which a guard who is repelling ladders then stops. Return whether the unit gets over."""
    difficulty = WALL_DIFFICULTY.of(battle.ground)
    ladders = Shift(text("war.shift-ladders"), test=1 if has_ladders(battle, unit, wall) else 0)
    climb = unit_test(battle, unit, "athletics", ladders, difficulty=difficulty)
    battle.tell("war.order-scale", "climbs" if climb.success else "fails-to-scale", arrow_at(unit, wall), unit=unit)
    if not climb.success:
        return False
    for guard in battle.beside(wall):
        on_watch = guard.order.action == "repel" and guard.id not in battle.repelled and not guard.stopped
        if guard.side != unit.side and on_watch:
            battle.reveal(guard)
            won = True
            if battle.catalogues.repel_is_opposed:
                with battle.table.turn_of(guard.id):
                    won = bool(unit_test(battle, guard, "athletics", difficulty=climb.total + 1, against=unit).success)
            battle.tell("war.order-repel", "repels" if won else "repels-in-vain", unit=guard, target=unit)
            if won:
                battle.repelled.add(guard.id)
                return False
    return True


def _strike_gate(battle: BattleRound, unit: Unit, gate: Square, rank: int, rule: str) -> None:
    battle.reveal(unit)
    battle.attacked.add(unit.id)
    roll = unit_test(battle, unit, "athletics", difficulty=GATE_DEFENCE.of(battle.ground), rank=rank, attack=True)
    damage = 0
    if roll.success:
        blow = blow_of(battle, unit, roll, Sum.of(rank, text("war.sum-battering")))
        hit = blow.minus(GATE_ARMOUR.of(battle.ground), text("working.armour")).at_least(0)
        damage = battle.table.work_out(GM_ONLY, text("war.sum-gate-damage"), hit)
    if damage:
        health = Sum.of(battle.ground.gate_health(gate), text("working.before"))
        health = health.minus(damage, text("working.lost"), carried=True, audience=GM_ONLY).at_least(0)
        battle.table.work_out(unit.piece, text("war.sum-gate-health"), health)
        battle.alter_ground(gate_damage(gate), gate_damage(gate).of(battle.ground) + damage)
    left = battle.ground.gate_health(gate)
    if not damage:
        phrase = "gate-holds"
    elif left:
        phrase = "gate-damaged"
    else:
        phrase = "gate-breaks"
    battle.tell(rule, phrase, arrow_at(unit, gate), unit=unit, health=left)


def _reload(battle: BattleRound, unit: Unit) -> None:
    battle.mark(unit, LOADED_IN, battle.round + RELOAD_ROUNDS)
