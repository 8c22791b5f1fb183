"""One unit's attack on another, hand to hand or from afar."""

from engine.dice import Roll
from engine.rounds.audience import GM_ONLY, knows_numbers_of
from engine.rounds.inputs import Order
from engine.rounds.workings import Sum
from engine.systems.d6.rolls import Shift, degrees
from engine.systems.d6.war.battle_round import BattleRound, arrow_at
from engine.systems.d6.war.house_rules import Gear
from engine.systems.d6.war.marks import HAS_SURPRISE, gear_damage
from engine.systems.d6.war.morale import catch_fire, destroy, hurt
from engine.systems.d6.war.moves import walk
from engine.systems.d6.war.rolls import unit_test
from engine.systems.d6.war.troops import gear_rule
from engine.systems.d6.war.units import Unit
from engine.values import flag
from engine.words import message, text

CHARGE_DAMAGE = AMBUSH_DAMAGE = 2


def attack_roll(battle: BattleRound, unit: Unit, ability: str, target: Unit, *shifts: Shift) -> Roll:
    """Roll against the target's Defence. The first attack of a unit that deployed hidden has a die more."""
    battle.reveal(unit)
    battle.attacked.add(unit.id)
    surprise = Shift(text("war.shift-surprise"), test=1 if HAS_SURPRISE.of(unit.piece) else 0)
    battle.mark(unit, HAS_SURPRISE, None)
    defence = battle.defence(target, unit, melee=ability == "fighting", marksmanship=ability == "marksmanship")
    return unit_test(battle, unit, ability, *shifts, surprise, difficulty=defence, against=target, attack=True)


def strike(
    battle: BattleRound,
    unit: Unit,
    target: Unit,
    order: Order,
    rule: str,
    *shifts: Shift,
    bonus: int = 0,
    times: int = 1,
) -> None:
    """Attack with Fighting if they touch, and Marksmanship if not. `bonus` and `times` change the base damage."""
    melee = battle.ground.touching(unit.square, target.square)
    roll = attack_roll(battle, unit, "fighting" if melee else "marksmanship", target, *shifts)
    phrase = ("strikes" if melee else "shoots") + ("" if roll.success else "-in-vain")
    if melee:
        base = Sum.of(unit.troops.melee, text("war.figure-melee"))
    else:
        base = Sum.of(unit.troops.missile, text("war.figure-missile"))
    if bonus:
        base = base.plus(bonus, text(f"war.action-{order.action}"))
    blow = blow_of(battle, unit, roll, base.times(times, text("war.action-brace"))) if roll.success else None
    battle.tell(rule, phrase, arrow_at(unit, target.square), unit=unit, target=target)
    if blow:
        land_hit(battle, unit, target, order, blow, missile=not melee)


def blow_of(battle: BattleRound, unit: Unit, roll: Roll, base: Sum) -> Sum:
    """Multiply a hit's base damage by its degrees, and return the start of the sum that its target goes on with."""
    force = battle.table.work_out(unit.piece, text("working.force"), base.times(degrees(roll), text("working.degrees")))
    return Sum.of(force, text("working.blow"), carried=True, audience=knows_numbers_of(unit.id))


def past_armour(target: Unit, blow: Sum, *, pierces: bool) -> Sum:
    if pierces:
        return blow
    return blow.minus(target.troops.armour, text("working.armour"), audience=knows_numbers_of(target.id)).at_least(0)


def land_hit(
    battle: BattleRound, unit: Unit, target: Unit, order: Order, blow: Sum, *, missile: bool, pierces: bool = False
) -> None:
    """Deal a hit's damage, less armour, to the target or to its gear."""
    if flag(order.parameters, "gear") and (gear := target.breakable):
        _damage_gear(battle, target, gear, blow if pierces else blow.minus(gear.armour, text("working.armour")))
        return
    hurt(battle, target, past_armour(target, blow, pierces=pierces), unit.side)
    if missile:
        scorch(battle, target, order)


def scorch(battle: BattleRound, target: Unit, order: Order) -> None:
    """After a missile has hit, set light to any oil on the target if the order was to shoot fire."""
    if flag(order.parameters, "fire"):
        battle.scorched.add(target.id)
        catch_fire(battle, target)


def charge(battle: BattleRound, unit: Unit, target: Unit, order: Order) -> None:
    walk(battle, unit, battle.approach(unit, target, running=True) or [], "charges")
    if not battle.ground.touching(unit.square, target.square):
        return
    if target.order.action == "brace" and target.id not in battle.attacked and not target.stopped:
        battle.tell("war.order-brace", "meets-charge", unit=target)
        with battle.table.turn_of(target.id):
            strike(battle, target, unit, target.order, "war.order-brace", times=2)
    if unit.fighting and target.on_field:
        bonus = 0 if target.formation == "shield_wall" else CHARGE_DAMAGE
        haste = Shift(text("war.action-charge"), penalty=1)
        wedge = Shift(text("war.formation-wedge"), test=1 if unit.formation == "wedge" else 0)
        strike(battle, unit, target, order, "war.order-charge", haste, wedge, bonus=bonus)


def ambush(battle: BattleRound, unit: Unit, target: Unit, order: Order) -> None:
    if not battle.can_hit(unit, target) and unit.id not in battle.moved:
        walk(battle, unit, battle.approach(unit, target, running=False) or [])
    if battle.can_hit(unit, target):
        strike(battle, unit, target, order, "war.order-ambush", bonus=AMBUSH_DAMAGE)


def _damage_gear(battle: BattleRound, unit: Unit, gear: Gear, hit: Sum) -> None:
    damage = battle.table.work_out(GM_ONLY, message("working.damage-to", piece=gear.name).as_text(), hit.at_least(0))
    taken = gear_damage(gear.key).of(unit.piece) + damage
    wrecked = taken >= gear.health
    battle.mark(unit, gear_damage(gear.key), None if wrecked else taken or None)
    if wrecked:
        battle.lose_gear(unit, gear.key)
        phrase = "gear-wrecked"
    else:
        phrase = "gear-damaged" if damage > 0 else "gear-holds"
    battle.tell(gear_rule(gear), phrase, unit=unit, gear=gear.name)
    if wrecked and gear.key == "siege_tower":
        destroy(battle, unit)
