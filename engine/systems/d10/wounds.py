"""What a hit does to life, to what protects it, and to the weapon that dealt it."""

from engine.rounds.audience import knows_numbers_of
from engine.rounds.events import Arrow
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.systems.d10 import maths
from engine.systems.d10.arms import Arm
from engine.systems.d10.bout import Bout
from engine.systems.d10.character import Character, Worn, modifiers, with_row
from engine.systems.d10.rolls import Amount, Risk
from engine.values import number
from engine.words import Text, text

LEAST_LIFE = -1000


def change_life(table: Table, character: Character, amount: int) -> None:
    """Healing stops at full life, and does nothing for the dead."""
    if amount > 0:
        amount = 0 if character.dead else maths.clamp(character.maximum_life - character.life, 0, amount)
    table.set_sheet(character.piece, "life", max(LEAST_LIFE, character.life + amount), text("d10.life"))


def tell_if_fallen(table: Table, before: Character) -> None:
    now = Character(before.rules, table.piece(before.piece.id))
    if now.dead and not before.dead:
        table.tell("d10.life", "d10.dies", piece=now.piece)
    elif now.conscious != before.conscious:
        table.tell("d10.life", "d10.wakes" if now.conscious else "d10.falls", piece=now.piece)


def armour_roll(wearer: Character, armour: Worn) -> Amount:
    level = number(wearer.sheet, "armour_level")
    bonus = modifiers(("armour-level", int(level >= 4)))
    return Amount(armour.kind.name, (maths.stepped(armour.kind.die, level >= 5),), bonus)


def wound(
    bout: Bout, piece: Piece, target: Piece, damage: int, *, mental: bool, name: Text, rule: str, arrow: Arrow | None
) -> int:
    """Reduce the damage and deal it. Returns all that life, shield and armour lost."""
    table, victim = bout.table, bout.now(target)
    soaked = _reduce(table, victim, damage, mental)
    change_life(table, victim, -soaked.life)
    phrase = "d10.backfires" if piece.id == target.id else "d10.hits-hard" if rule == "d10.critical" else "d10.hits"
    table.tell(
        rule,
        phrase if soaked.life or piece.id == target.id else "d10.glances",
        piece=piece,
        target=target,
        weapon=name,
        damage=soaked.life,
        secrets={"damage": knows_numbers_of(target.id)},
        arrow=arrow,
    )
    for worn, lost in ((victim.shield, soaked.shield), (victim.armour, soaked.armour)):
        if worn and lost:
            dented = with_row(victim.sheet, worn.table, worn.key, {"wear": worn.wear + lost})
            table.set_sheet(target, worn.table, dented, None)
            _tell_wear(table, target, "d10.armour", worn.kind.name, worn.left, lost)
            if lost == worn.left:
                table.tell("d10.armour", "d10.gives-way", piece=target, item=worn.kind.name)
    tell_if_fallen(table, victim)
    return sum(soaked)


def _reduce(table: Table, victim: Character, damage: int, mental: bool) -> maths.Soaked:
    def rolled(purpose: str, amount: Amount) -> int:
        return max(0, table.roll(victim.piece, purpose, amount.throw).total)

    warded = victim.piece.effect("ward")
    ward = rolled("ward", Amount(warded.name, (number(victim.marks, "ward_die", 4),))) if warded else 0
    if mental:
        return maths.soak(damage, victim.attribute("wisdom") + victim.attribute("intelligence") + ward, 0, 0, False)
    shield, armour = (worn if worn and worn.left else None for worn in (victim.shield, victim.armour))
    return maths.soak(
        damage,
        victim.attribute("constitution") + ward,
        min(shield.kind.reduction, shield.left) if shield else 0,
        min(rolled("armour", armour_roll(victim, armour)), armour.left) if armour else 0,
        bool(shield or armour),
    )


def wear_down(bout: Bout, piece: Piece, arm: Arm, amount: int) -> None:
    table, rule, wear = bout.table, "d10.weapon-wear" if arm.key else "d10.unarmed", arm.wear + amount
    if arm.key:
        table.set_sheet(piece, "weapons", with_row(bout.now(piece).sheet, "weapons", arm.key, {"wear": wear}), None)
    else:
        table.set_sheet(piece, "limb_wear", wear, None)
    chance = maths.break_chance(arm.hardness, wear)
    breaks = chance and not table.roll(piece, "breakage", Risk(text("d10.breakage"), chance).throw).success
    if amount or chance:
        _tell_wear(table, piece, rule, arm.name, arm.hardness - arm.wear, amount)
    if breaks and arm.key:
        ruin(bout, piece, arm)
        table.tell(rule, "d10.breaks", piece=piece, item=arm.name)
    elif breaks:
        table.set_sheet(piece, "limb_broken", True, None)
        table.tell(rule, "d10.breaks-limb", piece=piece)


def ruin(bout: Bout, piece: Piece, arm: Arm) -> None:
    bout.table.set_sheet(piece, "weapons", with_row(bout.now(piece).sheet, "weapons", arm.key, {"broken": True}), None)


def _tell_wear(table: Table, owner: Piece, rule: str, item: Text, before: int, lost: int) -> None:
    readers = knows_numbers_of(owner.id)
    table.tell(rule, "d10.wears", piece=owner, item=item, before=before, after=before - lost, to=readers, minor=True)
