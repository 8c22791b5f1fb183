"""One unit's attack on another, hand to hand or from afar."""

from engine.dice import Roll
from engine.rounds.inputs import Order
from engine.systems.d6.rolls import Shift, degrees
from engine.systems.d6.war.fray import Fray, arrow_at
from engine.systems.d6.war.house_rules import Gear
from engine.systems.d6.war.marks import HAS_SURPRISE, gear_damage
from engine.systems.d6.war.morale import catch_fire, destroy, hurt
from engine.systems.d6.war.moves import walk
from engine.systems.d6.war.rolls import unit_test
from engine.systems.d6.war.troops import gear_rule
from engine.systems.d6.war.units import Unit
from engine.values import flag
from engine.words import text

CHARGE_DAMAGE = AMBUSH_DAMAGE = 2


def attack_roll(fray: Fray, unit: Unit, ability: str, target: Unit, *shifts: Shift) -> Roll:
    """Roll against the target's Defence. The first attack of a unit that deployed hidden has a die more."""
    fray.reveal(unit)
    fray.attacked.add(unit.id)
    surprise = Shift(text("war.shift-surprise"), test=HAS_SURPRISE.of(unit.piece))
    fray.mark(unit, HAS_SURPRISE, None)
    defence = fray.defence(target, unit, melee=ability == "fighting", marksmanship=ability == "marksmanship")
    return unit_test(fray, unit, ability, defence, *shifts, surprise, against=target, attack=True)


def strike(
    fray: Fray, unit: Unit, target: Unit, order: Order, rule: str, *shifts: Shift, bonus: int = 0, times: int = 1
) -> None:
    """Fighting if they touch, and Marksmanship if not. `bonus` and `times` change the base damage."""
    melee = fray.ground.touching(unit.square, target.square)
    roll = attack_roll(fray, unit, "fighting" if melee else "marksmanship", target, *shifts)
    phrase = ("strikes" if melee else "shoots") + ("" if roll.success else "-in-vain")
    fray.tell(rule, phrase, arrow_at(unit, target.square), unit=unit, target=target)
    if roll.success:
        base = ((unit.troops.melee if melee else unit.troops.missile) + bonus) * times
        land(fray, unit, target, order, base * degrees(roll), missile=not melee)


def land(
    fray: Fray, unit: Unit, target: Unit, order: Order, damage: int, *, missile: bool, pierces: bool = False
) -> None:
    """Deal a hit's damage, less armour, to the target or to its gear."""
    if flag(order.parameters, "gear") and (gear := target.breakable):
        _damage_gear(fray, target, gear, damage - (0 if pierces else gear.armour))
        return
    hurt(fray, target, damage - (0 if pierces else target.troops.armour), unit.side)
    if missile and flag(order.parameters, "fire"):
        fray.scorched.add(target.id)
        catch_fire(fray, target)


def charge(fray: Fray, unit: Unit, target: Unit, order: Order) -> None:
    walk(fray, unit, fray.approach(unit, target, running=True) or [], "charges")
    if not fray.ground.touching(unit.square, target.square):
        return
    if target.order.action == "brace" and target.id not in fray.attacked and not target.stopped:
        fray.tell("war.order-brace", "meets-charge", unit=target)
        with fray.table.turn_of(target.id):
            strike(fray, target, unit, target.order, "war.order-brace", times=2)
    if unit.fighting and target.on_field:
        bonus = 0 if target.formation == "shield_wall" else CHARGE_DAMAGE
        haste = Shift(text("war.action-charge"), penalty=1)
        wedge = Shift(text("war.formation-wedge"), test=unit.formation == "wedge")
        strike(fray, unit, target, order, "war.order-charge", haste, wedge, bonus=bonus)


def ambush(fray: Fray, unit: Unit, target: Unit, order: Order) -> None:
    if not fray.can_hit(unit, target) and unit.id not in fray.moved:
        walk(fray, unit, fray.approach(unit, target, running=False) or [])
    if fray.can_hit(unit, target):
        strike(fray, unit, target, order, "war.order-ambush", bonus=AMBUSH_DAMAGE)


def _damage_gear(fray: Fray, unit: Unit, gear: Gear, damage: int) -> None:
    taken = gear_damage(gear.key).of(unit.piece) + max(0, damage)
    wrecked = taken >= gear.health
    fray.mark(unit, gear_damage(gear.key), None if wrecked else taken or None)
    if wrecked:
        fray.lose_gear(unit, gear.key)
    phrase = "gear-wrecked" if wrecked else "gear-damaged" if damage > 0 else "gear-holds"
    fray.tell(gear_rule(gear), phrase, unit=unit, gear=gear.name)
    if wrecked and gear.key == "siege_tower":
        destroy(fray, unit)
