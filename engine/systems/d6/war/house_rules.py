"""Warfare's catalogues, as a form and as the typed values that the rules read."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from engine.catalogues import catalogue
from engine.fields import Field, Group, Problem, choices, fields_of, problem, with_defaults
from engine.values import Readable, flag, rows, word
from engine.words import Text, text

ABILITIES = (
    "agility",
    "animal_handling",
    "athletics",
    "awareness",
    "endurance",
    "fighting",
    "marksmanship",
    "stealth",
    "survival",
    "warfare",
    "will",
)
# Whether a crew's shots land together. They usually do in a battle that uses tactics, and in no other.
CREW_SHOTS = ("usual", "together", "one_by_one")
# The house rule behind each of the catalogues.
_TABLES = {"unit_types": "unit_types", "terrain": "terrain", "forts": "forts", "gear": "siege_gear"}
_CATALOGUES = Path(__file__).with_name("catalogues.toml")


class Entry(Struct, frozen=True):
    key: str
    name_en: str
    name_es: str

    @property
    def name(self) -> Text:
        return Text(self.name_en or self.name_es, self.name_es or self.name_en)


class UnitType(Entry, frozen=True):
    power: int
    discipline: int
    away: int
    ability_1: str
    ability_2: str
    ability_3: str
    armour: int
    penalty: int
    melee: str
    melee_bonus: int
    missile: str
    missile_bonus: int
    range: int
    moves: str
    engineers: bool
    hired: bool
    population: int


class Terrain(Entry, frozen=True):
    """`passage` says who can enter: land, foot, ships or none; or that it is a wall or a (shut) gate."""

    defence: int = 0
    slows: int = 0
    cover: bool = False
    passage: str = "land"

    @property
    def is_barrier(self) -> bool:
        return self.passage in ("wall", "gate")

    def admits(self, moves: str) -> bool:
        if moves == "ship":
            return self.passage == "ships"
        return self.passage in ("land", moves)


class FortKind(Entry, frozen=True):
    defence: int
    holds: int
    value: int


class Gear(Entry, frozen=True):
    price: int
    half: bool
    paid_in: str
    damage: int
    pierces: bool
    range: int
    armour: int
    health: int
    against_gates: int

    @property
    def cost(self) -> float:
        return self.price + (0.5 if self.half else 0.0)

    @property
    def field(self) -> str:
        """Where a unit's sheet counts it."""
        return f"gear_{self.key}"


class Catalogues(Struct, frozen=True):
    """One campaign's unit types, terrain, forts and siege gear, each by key, and its options for battles."""

    unit_types: dict[str, UnitType]
    terrain: dict[str, Terrain]
    forts: dict[str, FortKind]
    gear: dict[str, Gear]
    # One of `CREW_SHOTS`.
    crew_shots: str = "usual"
    repel_is_opposed: bool = False

    @classmethod
    def read(cls, house_rules: Readable) -> "Catalogues":
        values = with_defaults(fields_of(house_rule_groups()), house_rules)
        keyed = {name: {row["key"]: row for row in rows(values, table)} for name, table in _TABLES.items()}
        options = {"crew_shots": word(values, "crew_shots"), "repel_is_opposed": flag(values, "repel_is_opposed")}
        return msgspec.convert({**keyed, **options}, cls)


def dropped_entries(before: Catalogues, after: Catalogues) -> dict[tuple[str, str], Text]:
    """Return the names of the entries that a change would remove, by their house rule and key."""
    return {
        (table, key): entry.name
        for name, table in _TABLES.items()
        for key, entry in getattr(before, name).items()
        if key not in getattr(after, name)
    }


def entries_of_unit(sheet: Readable) -> set[tuple[str, str]]:
    """Return the types and gear that a unit's sheet names, each as its house rule and key."""
    types = {("unit_types", word(sheet, key)) for key in ("type", "second_type")}
    gear = (key for key, count in sheet.items() if key.startswith("gear_") and count)
    return types | {("siege_gear", key.removeprefix("gear_")) for key in gear}


def _number(key: str, least: int, most: int) -> Field:
    return Field(key, text(f"war.column-{key}"), minimum=least, maximum=most)


def _flag(key: str) -> Field:
    return Field(key, text(f"war.column-{key}"), "flag")


def _choice(key: str, prefix: str, *values: str) -> Field:
    return Field(key, text(f"war.column-{key}"), "choice", choices=choices(prefix, *values))


@cache
def house_rule_groups() -> tuple[Group, ...]:
    unit_type = (
        _number("power", 0, 50),
        _number("discipline", -20, 20),
        _number("away", 0, 20),
        *(_choice(f"ability_{place}", "d6.", *ABILITIES) for place in (1, 2, 3)),
        _number("armour", 0, 20),
        _number("penalty", 0, 20),
        _choice("melee", "d6.", *ABILITIES),
        _number("melee_bonus", -10, 20),
        _choice("missile", "d6.", *ABILITIES),
        _number("missile_bonus", -10, 20),
        _number("range", 0, 1000),
        _choice("moves", "war.moves-", "foot", "horse", "ship"),
        _flag("engineers"),
        _flag("hired"),
        _number("population", 0, 50),
    )
    terrain = (
        _number("defence", -20, 20),
        _number("slows", 0, 100),
        _flag("cover"),
        _choice("passage", "war.passage-", "land", "foot", "ships", "none", "wall", "gate"),
    )
    fort = (_number("defence", 1, 30), _number("holds", 1, 100), _number("value", 0, 200))
    gear = (
        _number("price", 0, 100),
        _flag("half"),
        _choice("paid_in", "war.resource-", "wealth", "lands"),
        _number("damage", 0, 50),
        _flag("pierces"),
        _number("range", 0, 1000),
        _number("armour", 0, 20),
        _number("health", 0, 200),
        _number("against_gates", 0, 20),
    )
    tables = (
        catalogue("unit_types", text("war.unit-types"), _CATALOGUES, *unit_type, rule="war.units"),
        catalogue("terrain", text("war.terrain"), _CATALOGUES, *terrain, rule="war.field"),
        catalogue("forts", text("war.forts"), _CATALOGUES, *fort, rule="war.forts"),
        catalogue("siege_gear", text("war.siege-gear"), _CATALOGUES, *gear, rule="war.siege-engines"),
    )
    shots = choices("war.crew-shots-", *CREW_SHOTS)
    options = (
        Field("crew_shots", text("war.crew-shots"), "choice", choices=shots, rule="war.siege-engines"),
        Field("repel_is_opposed", text("war.repel-is-opposed"), "flag", rule="war.order-repel"),
    )
    listed = (Group(table.key, table.label, (table,)) for table in tables)
    return (*listed, Group("battle_options", text("war.battle-options"), options))


def house_rule_refusals(values: Readable) -> Iterator[Problem]:
    catalogues = Catalogues.read(values)
    if not catalogues.unit_types:
        yield problem("unit_types", "war.units", "war.no-unit-types")
    for gear in catalogues.gear.values():
        if gear.range and not (gear.damage and gear.health):
            yield problem("siege_gear", "war.siege-engines", "war.engine-incomplete", gear=gear.name)
