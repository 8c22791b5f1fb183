"""A unit's sheet: its types, training, abilities and gear, and what follows from them."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from engine.contract.sheets import Budget, Derived, Review, SheetRules, Vitals
from engine.fields import Choice, Field, Group, Problem, choices, problem
from engine.systems.d6.war.house_rules import ABILITIES, Catalogues, Gear, UnitType
from engine.values import Readable, Values, number, word
from engine.words import Text, message, text


class Training(Struct, frozen=True):
    power: int
    discipline: int
    points: int
    wage: int


TRAINING = {
    "green": Training(power=1, discipline=9, points=20, wage=1),
    "trained": Training(power=3, discipline=6, points=60, wage=3),
    "veteran": Training(power=5, discipline=3, points=100, wage=6),
    "elite": Training(power=7, discipline=0, points=140, wage=9),
}
BASE_RANK = 2
RANK_COST = 20
MOST_ENGINES = 4
SPEED = {"foot": 40, "horse": 80, "ship": 60}
LIQUIDS = ("boiling_water", "boiling_oil")
# Gear that a unit hauls along, one of each at most, and who cannot have it.
HAULED = {
    "ram": ("horse", "ship"),
    "covered_ram": ("horse", "ship"),
    "ladders": (),
    "mantlet": (),
    "testudo": ("horse",),
    "siege_tower": (),
}


def gear_rule(gear: Gear) -> str:
    """Return the name of the rule that covers a piece of gear."""
    return f"war.{gear.key.replace('_', '-')}" if gear.key in (*HAULED, *LIQUIDS) else "war.siege-engines"


def types_of(catalogues: Catalogues, sheet: Readable) -> list[UnitType]:
    """Return a unit's one or two types. One whose type the GM has struck off fights as the first in the catalogue."""
    keys = dict.fromkeys((word(sheet, "type"), word(sheet, "second_type")))
    known = catalogues.unit_types
    return [known[key] for key in keys if key in known] or [next(iter(known.values()))]


def full_health(sheet: Readable) -> int:
    return 3 * number(sheet, "endurance", BASE_RANK)


def _gear_help(gear: Gear) -> Text | None:
    if gear.key in (*HAULED, *LIQUIDS):
        return message(f"war.help-{gear.key}", damage=gear.damage, rank=gear.against_gates).as_text()
    if not gear.range:
        return None
    phrase = "war.help-catapult" if gear.against_gates else "war.help-engine"
    return message(phrase, damage=gear.damage, range=gear.range, rank=gear.against_gates).as_text()


class Troops:
    """The figures that follow from a unit's sheet. `missile` and `range` are 0 for a unit that cannot shoot."""

    def __init__(self, catalogues: Catalogues, sheet: Readable) -> None:
        self.sheet = sheet
        self.types = types = types_of(catalogues, sheet)
        self.moves = next((kind.moves for kind in types if kind.moves != "foot"), "foot")
        self.range = max(kind.range for kind in types)

    def rank(self, ability: str) -> int:
        return number(self.sheet, ability, BASE_RANK)

    def discipline(self, *, at_home: bool = True) -> int:
        return max(0, self.training.discipline + sum(t.discipline + (0 if at_home else t.away) for t in self.types))

    @property
    def training(self) -> Training:
        return TRAINING[word(self.sheet, "training", "green")]

    @property
    def engineers(self) -> bool:
        return any(kind.engineers for kind in self.types)

    @property
    def armour(self) -> int:
        return self.types[0].armour

    @property
    def health(self) -> int:
        return full_health(self.sheet)

    @property
    def defence(self) -> int:
        return max(1, self.rank("agility") + self.rank("athletics") + self.rank("awareness") - self.types[0].penalty)

    @property
    def melee(self) -> int:
        return max(1, *(self.rank(kind.melee) + kind.melee_bonus for kind in self.types))

    @property
    def missile(self) -> int:
        return max((max(1, self.rank(t.missile) + t.missile_bonus) for t in self.types if t.range), default=0)

    @property
    def power(self) -> int:
        return self.training.power + sum(kind.power for kind in self.types)

    @property
    def wealth(self) -> int:
        return self.training.wage if any(kind.hired for kind in self.types) else 0

    @property
    def population(self) -> int:
        return sum(kind.population for kind in self.types)

    @property
    def key_abilities(self) -> set[str]:
        return {ability for kind in self.types for ability in (kind.ability_1, kind.ability_2, kind.ability_3)}

    @property
    def points_spent(self) -> int:
        return sum(RANK_COST * (self.rank(ability) - BASE_RANK) for ability in ABILITIES)

    @property
    def points(self) -> int:
        return self.training.points + RANK_COST * number(self.sheet, "earned_ranks")


class UnitSheets(SheetRules):
    """The form and review of a unit's sheet. Paying for a change is `houses.save_unit`'s business."""

    def __init__(self, catalogues: Catalogues) -> None:
        self.catalogues = catalogues

    def groups(self) -> tuple[Group, ...]:
        return self._groups

    @cached_property
    def _groups(self) -> tuple[Group, ...]:
        types = tuple(Choice(kind.key, kind.name) for kind in self.catalogues.unit_types.values())
        second, rule = (Choice("", text("war.none")), *types), "war.units"
        about = (
            Field("type", text("war.type"), "choice", choices=types, editor="creation", rule=rule),
            Field("second_type", text("war.second-type"), "choice", choices=second, editor="creation", rule=rule),
            Field("training", text("war.training"), "choice", choices=choices("war.training-", *TRAINING), rule=rule),
            Field("earned_ranks", text("war.earned-ranks"), minimum=0, maximum=50, editor="gm", rule="war.survivors"),
        )
        abilities = tuple(Field(key, text(f"d6.{key}"), minimum=BASE_RANK, maximum=7, rule=rule) for key in ABILITIES)
        gear = tuple(
            Field(
                item.field,
                item.name,
                minimum=0,
                maximum=1 if item.key in HAULED else 20,
                help=_gear_help(item),
                rule=gear_rule(item),
            )
            for item in self.catalogues.gear.values()
        )
        return (
            Group("unit", text("war.unit"), about),
            Group("abilities", text("war.abilities"), abilities, text("war.abilities-help")),
            Group("gear", text("war.siege-gear"), gear),
        )

    def judge(self, values: Values, approved: Values | None) -> Review:
        if word(values, "training") not in TRAINING:
            return Review(values)
        troops = Troops(self.catalogues, values)
        before = None if approved is None else Troops(self.catalogues, approved)
        problems = (*_ability_problems(troops, before), *self._gear_problems(troops))
        budget = Budget("points", text("war.points"), troops.points_spent, troops.points)
        return Review(values, problems, (budget,), tuple(_derived(troops)))

    def out_of_bounds(self, values: Readable) -> list[str]:
        """List the abilities and gear that a unit of these types cannot have and has none of, for a form to hide."""
        troops = Troops(self.catalogues, values)
        open_to_it = ABILITIES if number(values, "earned_ranks") else troops.key_abilities
        abilities = (key for key in ABILITIES if key not in open_to_it and troops.rank(key) == BASE_RANK)
        barred = (
            gear.field
            for gear in self.catalogues.gear.values()
            if troops.moves in HAULED.get(gear.key, ()) or (gear.range and not troops.engineers)
        )
        return [*abilities, *(field for field in barred if not values.get(field))]

    def vitals(self, values: Values) -> Vitals:
        return Vitals(text("war.morale-organised"))

    def _gear_problems(self, troops: Troops) -> Iterator[Problem]:
        engines = 0
        for gear in self.catalogues.gear.values():
            if not (count := number(troops.sheet, gear.field)):
                continue
            engines += count if gear.range else 0
            if troops.moves in HAULED.get(gear.key, ()):
                yield problem(gear.field, gear_rule(gear), "war.gear-not-for-them", gear=gear.name)
            elif gear.range and not troops.engineers:
                yield problem(gear.field, gear_rule(gear), "war.needs-engineers")
            elif gear.range and engines > MOST_ENGINES:
                yield problem(gear.field, gear_rule(gear), "war.too-many-engines", limit=MOST_ENGINES)


def _ability_problems(troops: Troops, before: Troops | None) -> Iterator[Problem]:
    if word(troops.sheet, "type") == word(troops.sheet, "second_type"):
        yield problem("second_type", "war.units", "war.same-type")
    others = [key for key in ABILITIES if key not in troops.key_abilities and troops.rank(key) > BASE_RANK]
    if sum(troops.rank(key) - BASE_RANK for key in others) > number(troops.sheet, "earned_ranks"):
        yield problem(others[0], "war.units", "war.not-a-key-ability", ability=text(f"d6.{others[0]}"))
    # A unit that lost training in battle keeps its ranks, but can buy no more.
    if troops.points_spent > max(troops.points, before.points_spent if before else 0):
        yield problem("", "war.units", "war.too-many-points", spent=troops.points_spent, total=troops.points)
    if before and troops.training.points < before.training.points:
        yield problem("training", "war.units", "war.cannot-untrain")
    for key in ABILITIES:
        if before and troops.rank(key) < before.rank(key):
            yield problem(key, "war.units", "war.cannot-untrain")


def _derived(troops: Troops) -> Iterator[Derived]:
    def figure(key: str, value: int | Text) -> Derived:
        return Derived(key, text(f"war.figure-{key}"), value, "war.units")

    yield figure("power", troops.power)
    if troops.wealth:
        yield figure("wealth", troops.wealth)
    if troops.population:
        yield figure("population", troops.population)
    yield figure("discipline", troops.discipline())
    if troops.discipline(at_home=False) != troops.discipline():
        yield figure("discipline_away", troops.discipline(at_home=False))
    yield figure("defence", troops.defence)
    yield figure("health", troops.health)
    yield figure("armour", troops.armour)
    yield figure("movement", SPEED[troops.moves])
    yield figure("melee", troops.melee)
    if troops.range:
        yield figure("missile", troops.missile)
        yield figure("range", troops.range)
