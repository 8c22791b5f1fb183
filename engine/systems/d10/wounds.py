"""What a hit does to life, to what protects it, and to the weapon that dealt it."""

from engine.rounds.audience import knows_numbers_of
from engine.rounds.events import Arrow
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.rounds.workings import Sum
from engine.systems.d10 import arms, maths
from engine.systems.d10.arms import Arm
from engine.systems.d10.character import Character, Worn, can_fight, modifiers, with_row
from engine.systems.d10.fight_round import FightRound
from engine.systems.d10.marks import WARD_DIE
from engine.systems.d10.rolls import Amount, Risk
from engine.values import number
from engine.words import Text, message, text

LEAST_LIFE = -1000


def change_life(table: Table, character: Character, amount: int) -> None:
    """Add to a character's life, or take from it. Healing stops at full life, and does nothing for the dead."""
    life, label = character.life, text("d10.life")
    most = life if character.dead else max(life, character.maximum_life)
    after = table.within_limits(character.piece, label, life, amount, least=LEAST_LIFE, most=most)
    table.set_sheet(character.piece, "life", after, label)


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
) -> maths.Soaked:
    """Reduce the damage and deal it. Return what life, shield and armour lost."""
    table, victim = fight_round.table, fight_round.character(target)
    blow = Sum.of(damage, text("working.blow"), carried=True, audience=knows_numbers_of(piece.id))
    soaked, dents = _reduce(table, victim, blow, mental)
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
    for worn, absorbed in dents:
        lost = table.work_out(target, text("d10.sum-absorbed"), absorbed)
        dented = with_row(victim.sheet, worn.table, worn.key, {"wear": worn.wear + lost})
        table.set_sheet(target, worn.table, dented, label=None)
        hardness = Sum.of(worn.left, text("working.before")).minus(lost, text("d10.sum-stopped"))
        _tell_wear(table, target, "d10.armour", worn.kind.name, hardness)
        if lost == worn.left:
            table.tell("d10.armour", "d10.gives-way", piece=target, item=worn.kind.name)
    tell_if_fallen(table, victim)
    return soaked


def _reduce(table: Table, victim: Character, blow: Sum, mental: bool) -> tuple[maths.Soaked, list[tuple[Worn, Sum]]]:
    """Roll any ward and armour, and share a blow among life, shield and armour.

    Return the shares, and each thing that is dented with the sum of what it absorbs.
    """
    left = blow
    for attribute in ("wisdom", "intelligence") if mental else ("constitution",):
        left = left.minus(victim.attribute(attribute), text(f"d10.{attribute}"))
    if warded := victim.piece.effect("ward"):
        ward = _roll_reduction(table, victim, "ward", Amount(warded.name, (WARD_DIE.of(victim),)))
        left = left.minus(table.work_out(victim.piece, warded.name, ward), warded.name, carried=True)
    toughness = blow.total - left.total

    protection = [] if mental else _protection(table, victim)
    dents = []
    for worn, stops in protection:
        if left.total > 0 and stops:
            # Whatever stops the last of a blow absorbs only that much.
            dents.append((worn, left if left.total < stops else Sum.of(stops, worn.kind.name, carried=True)))
        left = left.minus(stops, worn.kind.name)
    left = left.at_least(0) if protection else left.at_least(1, text("d10.sum-unprotected"))
    table.work_out(victim.piece, message("working.damage-to", piece=victim.piece.name).as_text(), left)
    most = {worn.table: stops for worn, stops in protection}
    return maths.soak(blow.total, toughness, most.get("shields", 0), most.get("armours", 0), bool(protection)), dents


def _protection(table: Table, victim: Character) -> list[tuple[Worn, int]]:
    """List the shield and then the armour that meet a blow, each with the most that it can stop this time."""

    def within_hardness(worn: Worn, reduction: Sum) -> tuple[Worn, int]:
        stops = reduction.at_most(worn.left, text("d10.sum-hardness-left"))
        return worn, stops.total if len(stops.terms) == 1 else table.work_out(victim.piece, worn.kind.name, stops)

    found = []
    if (shield := victim.shield) and shield.left and not arms.needs_both_hands(victim):
        found.append(within_hardness(shield, Sum.of(shield.kind.reduction, text("d10.column-reduction"))))
    if (armour := victim.armour) and armour.left:
        found.append(within_hardness(armour, _roll_reduction(table, victim, "armour", armour_roll(victim, armour))))
    return found


def _roll_reduction(table: Table, victim: Character, purpose: str, amount: Amount) -> Sum:
    roll = table.roll(victim.piece, purpose, amount.throw)
    return Sum.of(roll.total, text("working.rolled"), carried=True).at_least(0)


def wear_down(fight_round: FightRound, piece: Piece, arm: Arm, target: Piece, dealt: maths.Soaked) -> None:
    """Wear a weapon or bare hands by all that they dealt, and roll for breakage once they are overstrained."""
    amount = sum(dealt)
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
        theirs, hardness = knows_numbers_of(target.id), Sum.of(arm.hardness - arm.wear, text("working.before"))
        hardness = hardness.minus(dealt.life, text("d10.sum-dealt"), carried=True, audience=theirs)
        for absorbed, name in ((dealt.shield, "d10.sum-on-shield"), (dealt.armour, "d10.sum-on-armour")):
            if absorbed:
                hardness = hardness.minus(absorbed, text(name), carried=True, audience=theirs)
        _tell_wear(table, piece, rule, arm.name, hardness)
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


def _tell_wear(table: Table, owner: Piece, rule: str, item: Text, hardness: Sum) -> None:
    before, after = hardness.terms[0].value, table.work_out(owner, text("d10.column-hardness"), hardness)
    readers = knows_numbers_of(owner.id)
    table.tell(rule, "d10.wears", piece=owner, item=item, before=before, after=after, to=readers, minor=True)
