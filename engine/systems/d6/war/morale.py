"""Damage to units, and the fall from organised to destroyed, with the leaders who ride with them."""

from engine.rounds import audience
from engine.rounds.state import GONE, Piece
from engine.systems.d6.war.fray import Fray
from engine.systems.d6.war.marks import BURNING, FALLEN, FORMATION, GUARD, HEALTH, MORALE, RIDES_WITH, SHAKEN, UNLADEN
from engine.systems.d6.war.rolls import roll_die, unit_test
from engine.systems.d6.war.units import Unit, is_commander, is_present
from engine.words import text

WILL_FOR_COMMANDER, WILL_FOR_LIEUTENANT = 12, 9


def hurt(fray: Fray, unit: Unit, damage: int, witness: str = "") -> None:
    """`witness` is the side that dealt the damage, which learns how much it was."""
    if not unit.on_field:
        return
    if damage <= 0:
        fray.tell("war.disorganised", "unharmed", unit=unit)
        return
    set_health(fray, unit, unit.health - damage)
    knowing = audience.side(unit.side) | audience.side(witness or unit.side)
    fray.table.tell("war.disorganised", "war.hurt", secrets={"damage": knowing}, unit=unit.piece, damage=damage)
    if damage >= 2 * unit.troops.health:
        destroy(fray, unit)
    elif unit.morale != "organised" or not unit.health:
        worsen(fray, unit)


def set_health(fray: Fray, unit: Unit, health: int) -> None:
    health = max(0, min(unit.troops.health, health))
    if health != unit.health:
        # So that the change reads from full Health, and not from nothing.
        fray.mark(unit, HEALTH, unit.health)
        fray.mark(unit, HEALTH, health, text("war.figure-health"))


def worsen(fray: Fray, unit: Unit) -> None:
    {"organised": disorganise, "disorganised": rout, "routed": destroy}[unit.morale](fray, unit)


def disorganise(fray: Fray, unit: Unit) -> None:
    fray.mark(unit, SHAKEN, unit.shaken + 1)
    if unit.shaken >= unit.troops.rank("endurance"):
        destroy(fray, unit)
        return
    _lose_heart(fray, unit, "disorganised")
    fray.tell("war.disorganised", "is-now-disorganised", unit=unit)


def rout(fray: Fray, unit: Unit) -> None:
    fray.reveal(unit)
    _lose_heart(fray, unit, "routed")
    fray.mark(unit, FORMATION, "scattered")
    if unit.hauled:
        fray.mark(unit, UNLADEN, True)
    fray.tell("war.routed", "routs", unit=unit)


def destroy(fray: Fray, unit: Unit) -> None:
    fray.reveal(unit)
    neighbours = [other for other in fray.beside(unit.square) if other.side == unit.side]
    _lose_heart(fray, unit, "destroyed")
    fray.place(unit, None)
    fray.tell("war.destroyed", "is-destroyed", unit=unit)
    for leader in _riding_with(fray, unit):
        kill_leader(fray, leader, neighbours)


def leave(fray: Fray, unit: Unit, rule: str, phrase: str) -> None:
    """It is out of the battle, and takes its leaders along."""
    fray.reveal(unit)
    fray.stand_by(unit, None)
    fray.mark(unit, GONE, True)
    fray.place(unit, None)
    fray.tell(rule, phrase, unit=unit)
    for leader in _riding_with(fray, unit):
        fray.mark_leader(leader, GONE, True)
        fray.tell("war.leaders", "leader-leaves", leader=leader)


def kill_leader(fray: Fray, leader: Piece, neighbours: list[Unit]) -> None:
    fray.mark_leader(leader, FALLEN, True)
    fray.tell("war.leader-death", "leader-dies", leader=leader)
    target = WILL_FOR_COMMANDER if is_commander(leader) else WILL_FOR_LIEUTENANT
    for unit in neighbours:
        if unit.on_field:
            with fray.table.turn_of(unit.id):
                steady = unit_test(fray, unit, "will", target, purpose="nerve").success
            fray.tell("war.leader-death", "keeps-nerve" if steady else "loses-nerve", unit=unit)
            if not steady:
                worsen(fray, unit)
    if is_commander(leader):
        for unit in fray.units.values():
            if unit.side == leader.side and unit.on_field and unit.morale == "organised":
                disorganise(fray, unit)


def catch_fire(fray: Fray, unit: Unit) -> None:
    """Oil and a fire hit in the same round, in either order."""
    if unit.on_field and unit.id in fray.oiled and unit.id in fray.scorched:
        fray.oiled.discard(unit.id)
        rounds = roll_die(fray, unit, "flames", text("war.flames")).total
        fray.mark(unit, BURNING, max(rounds, BURNING.of(unit.piece)))
        fray.tell("war.boiling-oil", "catches-fire", unit=unit)


def burn(fray: Fray, unit: Unit) -> None:
    if unit.on_field and (rounds := BURNING.of(unit.piece)):
        fray.mark(unit, BURNING, rounds - 1 or None)
        fray.tell("war.boiling-oil", "burns", unit=unit)
        hurt(fray, unit, 1)


def _lose_heart(fray: Fray, unit: Unit, morale: str) -> None:
    fray.mark(unit, MORALE, morale)
    fray.mark(unit, GUARD, None)
    fray.stand_by(unit, None)


def _riding_with(fray: Fray, unit: Unit) -> list[Piece]:
    return [leader for leader in fray.leaders.values() if RIDES_WITH.of(leader) == unit.id and is_present(leader)]
