"""Damage to units, and the fall from organised to destroyed, with the leaders who ride with them."""

from engine.rounds import audience
from engine.rounds.state import GONE, Piece
from engine.rounds.workings import Sum
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.marks import BURNING, FALLEN, FORMATION, GUARD, HEALTH, MORALE, RIDES_WITH, SHAKEN, UNLADEN
from engine.systems.d6.war.rolls import roll_die, unit_test
from engine.systems.d6.war.units import Unit, is_commander, is_present
from engine.words import message, text

# The difficulty of the Will test that units take when a leader dies beside them.
WILL_FOR_COMMANDER = 12
WILL_FOR_LIEUTENANT = 9


def hurt(battle: BattleRound, unit: Unit, hit: Sum, witness: str = "", *, one_state_at_most: bool = False) -> None:
    """Deal damage to a unit, and lower its morale if that is due. The side `witness` learns how much it was."""
    if not unit.on_field:
        return
    knowing = audience.side(unit.side) | audience.side(witness or unit.side)
    damage = battle.table.work_out(knowing, message("working.damage-to", piece=unit.piece.name).as_text(), hit)
    if damage <= 0:
        battle.tell("war.disorganised", "unharmed", unit=unit)
        return
    if damage > unit.health > 0:
        left = Sum.of(unit.health, text("working.before")).minus(damage, text("working.lost"), audience=knowing)
        battle.table.work_out(unit.piece, text("war.figure-health"), left.at_least(0))
    set_health(battle, unit, unit.health - damage)
    battle.table.tell("war.disorganised", "war.hurt", secrets={"damage": knowing}, unit=unit.piece, damage=damage)
    if damage >= 2 * unit.troops.health and not one_state_at_most:
        destroy(battle, unit)
    elif unit.morale != "organised" or not unit.health:
        worsen(battle, unit)


def restore_health(battle: BattleRound, unit: Unit, gain: Sum) -> None:
    """Give a unit back some Health, up to what it has lost."""
    if missing := unit.troops.health - unit.health:
        needed = gain.at_most(missing, text("working.needed"))
        set_health(battle, unit, unit.health + battle.table.work_out(unit.piece, text("working.recovered"), needed))


def set_health(battle: BattleRound, unit: Unit, health: int) -> None:
    health = max(0, min(unit.troops.health, health))
    if health != unit.health:
        # So that the change reads from full Health, and not from nothing.
        battle.mark(unit, HEALTH, unit.health)
        battle.mark(unit, HEALTH, health, text("war.figure-health"))


def worsen(battle: BattleRound, unit: Unit) -> None:
    """Lower a unit's morale by one step."""
    match unit.morale:
        case "organised":
            disorganise(battle, unit)
        case "disorganised":
            rout(battle, unit)
        case "routed":
            destroy(battle, unit)


def disorganise(battle: BattleRound, unit: Unit) -> None:
    battle.mark(unit, SHAKEN, unit.shaken + 1)
    if unit.shaken >= unit.troops.rank("endurance"):
        destroy(battle, unit)
        return
    _lower_morale(battle, unit, "disorganised")
    battle.tell("war.disorganised", "is-now-disorganised", unit=unit)


def rout(battle: BattleRound, unit: Unit) -> None:
    battle.reveal(unit)
    _lower_morale(battle, unit, "routed")
    battle.mark(unit, FORMATION, "scattered")
    if unit.hauled:
        battle.mark(unit, UNLADEN, True)
    battle.tell("war.routed", "routs", unit=unit)


def destroy(battle: BattleRound, unit: Unit) -> None:
    battle.reveal(unit)
    neighbours = [other for other in battle.beside(unit.square) if other.side == unit.side]
    _lower_morale(battle, unit, "destroyed")
    battle.place(unit, None)
    battle.tell("war.destroyed", "is-destroyed", unit=unit)
    for leader in _riding_with(battle, unit):
        kill_leader(battle, leader, neighbours)


def leave(battle: BattleRound, unit: Unit, rule: str, phrase: str) -> None:
    """Take a unit out of the battle, along with the leaders who ride with it."""
    battle.reveal(unit)
    battle.set_standing_order(unit, None)
    battle.mark(unit, GONE, True)
    battle.place(unit, None)
    battle.tell(rule, phrase, unit=unit)
    for leader in _riding_with(battle, unit):
        battle.mark_leader(leader, GONE, True)
        battle.tell("war.leaders", "leader-leaves", leader=leader)


def kill_leader(battle: BattleRound, leader: Piece, neighbours: list[Unit]) -> None:
    """Kill a leader. The `neighbours` test their Will, and a commander's death disorganises the whole army."""
    battle.mark_leader(leader, FALLEN, True)
    battle.tell("war.leader-death", "leader-dies", leader=leader)
    target = WILL_FOR_COMMANDER if is_commander(leader) else WILL_FOR_LIEUTENANT
    for unit in neighbours:
        if unit.on_field:
            with battle.table.turn_of(unit.id):
                steady = unit_test(battle, unit, "will", difficulty=target, purpose="nerve").success
            battle.tell("war.leader-death", "keeps-nerve" if steady else "loses-nerve", unit=unit)
            if not steady:
                worsen(battle, unit)
    if is_commander(leader):
        for unit in battle.units.values():
            if unit.side == leader.side and unit.on_field and unit.morale == "organised":
                disorganise(battle, unit)


def catch_fire(battle: BattleRound, unit: Unit) -> None:
    """Set a unit alight if it has been hit by oil and by fire in this round, in either order."""
    if unit.on_field and unit.id in battle.oiled and unit.id in battle.scorched:
        battle.oiled.discard(unit.id)
        rounds = roll_die(battle, unit, "flames", text("war.flames")).total
        battle.mark(unit, BURNING, max(rounds, BURNING.of(unit.piece)))
        battle.tell("war.boiling-oil", "catches-fire", unit=unit)


def burn(battle: BattleRound, unit: Unit) -> None:
    if unit.on_field and (rounds := BURNING.of(unit.piece)):
        battle.mark(unit, BURNING, rounds - 1 or None)
        battle.tell("war.boiling-oil", "burns", unit=unit)
        hurt(battle, unit, Sum.of(1, text("war.flames")))


def _lower_morale(battle: BattleRound, unit: Unit, morale: str) -> None:
    battle.mark(unit, MORALE, morale)
    battle.mark(unit, GUARD, None)
    battle.set_standing_order(unit, None)


def _riding_with(battle: BattleRound, unit: Unit) -> list[Piece]:
    return [leader for leader in battle.leaders.values() if RIDES_WITH.of(leader) == unit.id and is_present(leader)]
