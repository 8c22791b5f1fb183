"""What a hit does to life, to what protects it, and to the weapon that dealt it."""

from engine.rounds.audience import knows_numbers_of
from engine.rounds.events import Arrow
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.systems.d10 import arms, maths
from engine.systems.d10.arms import Arm
from engine.systems.d10.character import Character, Worn, can_fight, modifiers, with_row
from engine.systems.d10.fight_round import FightRound
from engine.systems.d10.marks import WARD_DIE
from engine.systems.d10.rolls import Amount, Risk
from engine.values import number
from engine.words import Text, text

LEAST_LIFE = -1000


def change_life(table: Table, character: Character, amount: int) -> None:
    """Add to a character's life, or take from it. Healing stops at full life, and does nothing for the dead."""
    if amount > 0:
        amount = 0 if character.dead else maths.clamp(character.maximum_life - character.life, 0, amount)
    table.set_sheet(character.piece, "life", max(LEAST_LIFE, character.life + amount), text("d10.life"))


def tell_if_fallen(table: Table, before: Character) -> None:
    """Write an event if the character has died, fallen, dropped out or come back since `before`."""
    now = Character(before.rules, table.piece(before.piece.id))
    if now.dead and not before.dead:
        table.tell("d10.life", "d10.dies", piece=now.piece)
    elif now.conscious != before.conscious:
        table.tell("d10.life", "d10.wakes" if now.conscious else "d10.falls", piece=now.piece)
    elif can_fight(now.piece) != can_fight(before.piece):
        table.tell("round.minions", "d10.rallies" if can_fight(now.piece) else "d10.drops-out", piece=now.piece)


def armour_roll(wearer: Character, armour: Worn) -> Amount:
    level = number(wearer.sheet, "armour_level")
    bonus = modifiers(("armour-level", 1 if level >= 4 else 0))
    return Amount(armour.kind.name, (maths.stepped(armour.kind.die, 1 if level >= 5 else 0),), bonus)


def wound(
    fight_round: FightRound,
    piece: Piece,
    target: Piece,
    damage: int,
    *,
    mental: bool,
    name: Text,
    rule: str,
    arrow: Arrow | None,
) -> int:
    """Reduce the damage and deal it. Return all that life, shield and armour lost."""
    table, victim = fight_round.table, fight_round.character(target)
    soaked = _reduce(table, victim, damage, mental)
    change_life(table, victim, -soaked.life)
    if piece.id == target.id:
        phrase = "d10.backfires"
    elif not soaked.life:
        phrase = "d10.glances"
    else:
        phrase = "d10.hits-hard" if rule == "d10.critical" else "d10.hits"
    table.tell(
        rule,
        phrase,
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
            table.set_sheet(target, worn.table, dented, label=None)
            _tell_wear(table, target, "d10.armour", worn.kind.name, worn.left, lost)
            if lost == worn.left:
                table.tell("d10.armour", "d10.gives-way", piece=target, item=worn.kind.name)
    tell_if_fallen(table, victim)
    return sum(soaked)


def _reduce(table: Table, victim: Character, damage: int, mental: bool) -> maths.Soaked:
    """Roll any ward and armour, and share the damage among life, shield and armour."""

    def rolled(purpose: str, amount: Amount) -> int:
        return max(0, table.roll(victim.piece, purpose, amount.throw).total)

    warded = victim.piece.effect("ward")
    ward = rolled("ward", Amount(warded.name, (WARD_DIE.of(victim),))) if warded else 0
    if mental:
        toughness = victim.attribute("wisdom") + victim.attribute("intelligence") + ward
        return maths.soak(damage, toughness, shield=0, armour=0, protected=False)
    raised = None if victim.shield and arms.needs_both_hands(victim) else victim.shield
    shield, armour = (worn if worn and worn.left else None for worn in (raised, victim.armour))
    return maths.soak(
        damage,
        toughness=victim.attribute("constitution") + ward,
        shield=min(shield.kind.reduction, shield.left) if shield else 0,
        armour=min(rolled("armour", armour_roll(victim, armour)), armour.left) if armour else 0,
        protected=bool(shield or armour),
    )


def wear_down(fight_round: FightRound, piece: Piece, arm: Arm, amount: int) -> None:
    """Add wear to a weapon or to bare hands, and roll for breakage once it is overstrained."""
    table, wear = fight_round.table, arm.wear + amount
    rule = "d10.weapon-wear" if arm.key else "d10.unarmed"
    if arm.key:
        table.set_sheet(
            piece,
            "weapons",
            with_row(fight_round.character(piece).sheet, "weapons", arm.key, {"wear": wear}),
            label=None,
        )
    else:
        table.set_sheet(piece, "limb_wear", wear, label=None)
    chance = maths.break_chance(arm.hardness, wear)
    breaks = chance and not table.roll(piece, "breakage", Risk(text("d10.breakage"), chance).throw).success
    if amount or chance:
        _tell_wear(table, piece, rule, arm.name, arm.hardness - arm.wear, amount)
    if breaks and arm.key:
        break_weapon(fight_round, piece, arm)
        table.tell(rule, "d10.breaks", piece=piece, item=arm.name)
    elif breaks:
        table.set_sheet(piece, "limb_broken", True, label=None)
        table.tell(rule, "d10.breaks-limb", piece=piece)


def break_weapon(fight_round: FightRound, piece: Piece, arm: Arm) -> None:
    """Record on the sheet that a weapon is broken."""
    fight_round.table.set_sheet(
        piece, "weapons", with_row(fight_round.character(piece).sheet, "weapons", arm.key, {"broken": True}), label=None
    )


def _tell_wear(table: Table, owner: Piece, rule: str, item: Text, before: int, lost: int) -> None:
    readers = knows_numbers_of(owner.id)
    table.tell(rule, "d10.wears", piece=owner, item=item, before=before, after=before - lost, to=readers, minor=True)
