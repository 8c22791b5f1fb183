"""The tests of units and leaders, under the day's light and weather."""

from engine.dice import Modifier, Roll, parse, roll
from engine.rounds.state import Piece
from engine.rounds.turns import effect_modifiers
from engine.systems.d6.marks import LIGHT
from engine.systems.d6.rolls import Shift, Test, roll_test
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.marks import WEATHER
from engine.systems.d6.war.units import Unit
from engine.words import Text, text

WEATHER_PENALTY = -2


def unit_test(
    battle: BattleRound,
    unit: Unit,
    ability: str,
    *shifts: Shift,
    difficulty: int | None,
    purpose: str = "action",
    against: Unit | None = None,
    rank: int | None = None,
    attack: bool = False,
) -> Roll:
    """Roll a unit's ability. `rank` takes the place of the unit's own, as a ram's or an engine's does."""
    weather, modifiers = WEATHER.of(battle.ground), effect_modifiers(unit.piece)
    if attack and weather != "clear":
        modifiers += (Modifier(text(f"war.weather-{weather}"), WEATHER_PENALTY),)
    light = "dark" if weather == "heavy_snow" else LIGHT.of(battle.ground)
    shaken = Shift(text("war.shift-shaken"), penalty=unit.shaken)
    test = Test(
        ability, difficulty, modifiers, shifts=(*shifts, shaken), light=light, share=rank or unit.troops.rank(ability)
    )
    opponent = against.piece if against else None
    return battle.table.roll(
        unit.piece, purpose, lambda dice, extra: roll_test({}, test, dice, extra), against=opponent
    )


def leader_test(battle: BattleRound, leader: Piece, purpose: str, specialty: str, *, difficulty: int | None) -> Roll:
    """Roll a leader's Warfare, with one of its specialties."""
    test = Test(f"warfare_{specialty}", difficulty, effect_modifiers(leader))
    return battle.table.roll(leader, purpose, lambda dice, extra: roll_test(leader.sheet, test, dice, extra))


def roll_die(battle: BattleRound, unit: Unit, purpose: str, label: Text) -> Roll:
    with battle.table.turn_of(unit.id):
        return battle.table.roll(unit.piece, purpose, lambda dice, extra: roll(parse("1d6"), dice, extra, label))
