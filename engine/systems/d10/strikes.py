"""One attack, from the roll to the wound, and the free attacks that an opening gives."""

from collections.abc import Iterable

from msgspec import Struct

from engine.dice import Modifier
from engine.rounds.state import Effect, Piece
from engine.rounds.targets import attack_arrow, break_cover
from engine.systems.d10 import arms, maths
from engine.systems.d10.arms import Arm
from engine.systems.d10.bout import Bout, Stance
from engine.systems.d10.character import Character, modifiers
from engine.systems.d10.rolls import Amount, Risk, Test, backfires
from engine.systems.d10.wounds import ruin, wear_down, wound
from engine.values import flag, number, word
from engine.words import Text, text

COVERS = {"none": 0, "small": 1, "medium": 2, "large": 3}
HEIGHTS = {"level": 0, "high": 1, "low": -1}
POSTURES = {"standing": 0, "kneeling": 1, "climbing": 1, "prone": 3}


class Strike(Struct, frozen=True):
    """An attack as its maker brings it, before the target and the circumstances come into it."""

    name: Text
    to_hit: tuple[Modifier, ...]
    dice: tuple[int, ...] = ()
    damage: tuple[Modifier, ...] = ()
    rule: str = "d10.attack"
    arm: Arm | None = None
    called: int = 1
    mental: bool = False
    bonus_die: int = 0
    resistance: tuple[Modifier, ...] = ()

    @classmethod
    def of(cls, arm: Arm, rule: str = "d10.attack", called: int = 1) -> "Strike":
        aimed = modifiers(("action-called", maths.CALLED_PENALTIES[called]))
        return cls(arm.name, arm.to_hit + aimed, (arm.die,), arm.damage, rule, arm, called)


def circumstances(attacker: Character, defender: Character, unseen: bool, running: bool) -> tuple[Modifier, ...]:
    own, other = attacker.marks, defender.marks
    height = HEIGHTS.get(word(own, "height"), 0) - HEIGHTS.get(word(other, "height"), 0)
    posture = word(other, "posture", "standing")
    return modifiers(
        ("relative-height", maths.clamp(height, -1, 1)),
        ("concealed", int(unseen or flag(own, "concealed"))),
        ("posture-prone", -2 * attacker.prone),
        (f"target-{posture}", POSTURES.get(posture, 0)),
        ("target-unsteady", int(flag(other, "unsteady"))),
        ("target-surprised", int(defender.piece.surprised)),
        ("target-running", int(running or flag(other, "running"))),
        ("target-immobilised", 3 * bool(flag(other, "immobilised") or defender.piece.effect("held"))),
    )


def is_outmatched(attacker: Character, defender: Character, arm: Arm | None) -> bool:
    """Bare-handed and untrained against someone armed."""
    untrained = arm is not None and not arm.key and "martial_arts" not in attacker.skills
    return untrained and defender.conscious and arms.is_armed(defender)


def reveal(bout: Bout, piece: Piece) -> None:
    if bout.table.piece(piece.id).hidden:
        bout.ambushing.add(piece.id)
        break_cover(bout.table, piece)


def commit(bout: Bout, piece: Piece, target: Piece, arm: Arm | None) -> None:
    """What attacking does to the attacker, hit or miss."""
    reveal(bout, piece)
    bout.table.did(piece, "attacks")
    if arm and not arm.range:
        bout.table.set_mark(piece, "facing", target.id)
    elif arm and arm.shots_left is not None:
        bout.table.set_mark(piece, f"fired_{arm.key}", number(bout.now(piece).marks, f"fired_{arm.key}") + 1)
    if arm and arm.weapon and arm.weapon.single_use:
        ruin(bout, piece, arm)


def land(bout: Bout, piece: Piece, target: Piece, strike: Strike) -> int:
    """Try to hit. Returns what the damage is multiplied by, which is 0 after a miss."""
    commit(bout, piece, target, strike.arm)
    table, attacker, defender = bout.table, bout.now(piece), bout.now(target)
    if not defender.conscious:
        return strike.called
    arrow = attack_arrow(attacker.piece, defender.piece)
    visibility = word(table.state.marks, "visibility")
    _, chance = maths.poor_sight(visibility, attacker.level("blind_fighting"))
    if chance and not table.roll(piece, "sight", Risk(text("d10.sight"), chance).throw).success:
        table.tell("d10.visibility", "d10.strikes-blind", piece=piece, target=target, arrow=arrow)
        return 0
    test = attack_test(attacker, defender, strike, visibility, piece.id in bout.ambushing, target.id in bout.running)
    defence = defence_test(defender, bout.stances[target.id], strike, bout.attacks_faced[target.id])
    bout.attacks_faced[target.id] += not strike.mental
    roll = bout.oppose(piece, "action", test, target, defence)
    if roll.success:
        return maths.multiplier(strike.called, roll.critical)
    rule, phrase = ("d10.fumble", "d10.fumbles") if roll.fumble else (strike.rule, "d10.misses")
    if roll.fumble:
        bout.fumbled.add(piece.id)
        table.add_effect(piece, Effect("fumbled", text("d10.off-the-pace"), table.state.round + 1))
    table.tell(rule, phrase, piece=piece, target=target, weapon=strike.name, arrow=arrow)
    if backfires(roll):
        damage = roll_damage(bout, piece, strike) * strike.called
        wound(bout, piece, piece, damage, mental=strike.mental, name=strike.name, rule=rule, arrow=None)
    return 0


def attack_test(
    attacker: Character, defender: Character, strike: Strike, visibility: str, unseen: bool, running: bool
) -> Test:
    gloom, _ = maths.poor_sight(visibility, attacker.level("blind_fighting"))
    to_hit = (
        *strike.to_hit,
        *modifiers(("visibility", gloom), ("unarmed", -is_outmatched(attacker, defender, strike.arm))),
        *circumstances(attacker, defender, unseen, running),
        *attacker.penalties,
    )
    threshold = strike.arm.threshold if strike.arm else 10
    return Test(text("d10.attack"), to_hit, None, strike.bonus_die, True, threshold, dangerous=bool(strike.dice))


def defence_test(defender: Character, stance: Stance, strike: Strike, attacks_faced: int) -> Test:
    if strike.mental:
        base: tuple[Modifier, ...] = (defender.bonus("wisdom", "intelligence"),)
    else:
        dodge = Modifier(text("d10.dexterity"), maths.defence_bonus(stance.split, attacks_faced))
        base = (dodge, *modifiers(("cover", COVERS.get(word(defender.marks, "cover"), 0))))
    named = (*base, *modifiers(("defensive-fighter", stance.guard)), *strike.resistance, *defender.penalties)
    return Test(text("d10.defence"), named, open_ended=False)


def roll_damage(bout: Bout, piece: Piece, strike: Strike) -> int:
    named = strike.damage + modifiers(("defensive-fighter", -bout.stances[piece.id].guard))
    return max(0, bout.table.roll(piece, "effect", Amount(text("d10.damage"), strike.dice, named).throw).total)


def deliver(bout: Bout, piece: Piece, target: Piece, strike: Strike) -> None:
    """An attack that is meant to hurt."""
    if not (multiplier := land(bout, piece, target, strike)):
        return
    damage = roll_damage(bout, piece, strike) * multiplier
    rule = "d10.critical" if multiplier > strike.called else strike.rule
    arrow = attack_arrow(bout.table.piece(piece.id), bout.table.piece(target.id))
    dealt = wound(bout, piece, target, damage, mental=strike.mental, name=strike.name, rule=rule, arrow=arrow)
    if strike.arm and not strike.arm.range:
        wear_down(bout, piece, strike.arm, dealt)


def melee_arm(bout: Bout, piece: Piece) -> Arm | None:
    """What someone would seize an opening with, if they can. Those in hiding let it pass."""
    character = bout.now(piece)
    if character.piece.hidden or not bout.is_able(piece):
        return None
    return next((a for a in arms.usable(character) if not a.range and not arms.must_draw(character, a)), None)


def provoke(bout: Bout, piece: Piece, foes: Iterable[Piece]) -> None:
    for foe in foes:
        victim = bout.table.piece(piece.id)
        if bout.fight.is_active(victim) and not victim.hidden and (arm := melee_arm(bout, foe)):
            bout.table.tell("d10.opportunity", "d10.seizes-opening", piece=foe, target=piece)
            deliver(bout, foe, piece, Strike.of(arm, "d10.opportunity"))
