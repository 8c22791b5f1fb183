"""What the rules read off a sheet and, in a fight, off its piece."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from engine.contract.sheets import Bar, Vitals, state_in_words
from engine.dice import Modifier
from engine.rounds.state import Piece
from engine.rounds.turns import effect_modifiers
from engine.systems.d10 import maths
from engine.systems.d10.house_rules import HouseRules, Power, Protection
from engine.values import Row, Values, flag, number, rows, word
from engine.words import Text, message, text

SIZES = {"tiny": -2, "small": -1, "human": 0, "large": 1, "huge": 2}


def modifiers(*named: tuple[str, int]) -> tuple[Modifier, ...]:
    """Those that are not zero, each labelled with the phrase `d10.<name>`."""
    return tuple(Modifier(text(f"d10.{name}"), value) for name, value in named if value)


def keyed_rows(sheet: Values, table: str) -> dict[str, Row]:
    """A table's rows by key. A row with no key, or with another's, is known by what it holds."""
    found: dict[str, Row] = {}
    for row in rows(sheet, table):
        key = stem = word(row, "key") or word(row, "item") or word(row, "power") or "row"
        copies = 1
        while key in found:
            copies += 1
            key = f"{stem[:70]}-{copies}"
        found[key] = row
    return found


def with_row(sheet: Values, table: str, key: str, changes: Row) -> tuple[Row, ...]:
    return tuple(row | changes if own == key else row for own, row in keyed_rows(sheet, table).items())


class Worn(Struct, frozen=True):
    """Armour or a shield in use."""

    table: str
    key: str
    kind: Protection
    wear: int

    @property
    def left(self) -> int:
        return max(0, self.kind.hardness - self.wear)


class Character:
    def __init__(self, rules: HouseRules, source: Values | Piece) -> None:
        self.rules = rules
        self.piece = source if isinstance(source, Piece) else Piece("", "", "", source)
        self.sheet, self.marks = self.piece.sheet, self.piece.marks

    def attribute(self, key: str) -> int:
        """As it stands now, with hunger and any boost."""
        boost = number(self.marks, f"boost_{key}") if self.piece.effect(f"boost_{key}") else 0
        return max(0, number(self.sheet, key) - maths.hunger_loss(self.hunger)) + boost

    def bonus(self, *attributes: str) -> Modifier:
        """The best of some attributes."""
        best = max(attributes, key=self.attribute)
        return Modifier(text(f"d10.{best}"), self.attribute(best))

    @cached_property
    def skills(self) -> dict[str, int]:
        """Levels by key, of the skills that the character has."""
        return {word(row, "skill"): number(row, "level") for row in rows(self.sheet, "skills")}

    def level(self, skill: str) -> int:
        return self.skills.get(skill, 0)

    @cached_property
    def powers(self) -> dict[Power, int]:
        known = self.rules.powers
        granted = (row for row in rows(self.sheet, "powers") if word(row, "power") in known)
        return {known[word(row, "power")]: number(row, "level") for row in granted}

    @property
    def life(self) -> int:
        return number(self.sheet, "life")

    @property
    def maximum_life(self) -> int:
        return max(10, 10 * number(self.sheet, "constitution"))

    @property
    def conscious(self) -> bool:
        return self.life > 0

    @property
    def dead(self) -> bool:
        return self.life <= maths.DEAD_AT

    @property
    def hunger(self) -> int:
        return number(self.sheet, "hunger_hours")

    @property
    def power_points(self) -> int:
        return number(self.sheet, "power_points")

    @property
    def maximum_power_points(self) -> int:
        return 10 * max([1, *(number(self.sheet, power.attribute) for power in self.powers)])

    @property
    def hero_points(self) -> int:
        earned = number(self.sheet, "development") // 10 + number(self.sheet, "hero_awarded")
        return max(0, earned - number(self.sheet, "hero_spent"))

    @property
    def lucky_tries(self) -> int:
        return min(3, self.level("lucky") // 2)

    @property
    def size(self) -> int:
        return SIZES.get(word(self.marks, "size") or word(self.sheet, "size"), 0)

    @property
    def prone(self) -> bool:
        return word(self.marks, "posture") == "prone"

    @property
    def penalties(self) -> tuple[Modifier, ...]:
        """What every d10 roll suffers."""
        wounds = maths.wound_penalty(self.life, self.maximum_life)
        return modifiers(("wounds", wounds), ("hunger", -(self.hunger >= 24))) + effect_modifiers(self.piece)

    @cached_property
    def armour(self) -> Worn | None:
        return next(self._in_use("armours", self.rules.armours), None)

    @cached_property
    def shield(self) -> Worn | None:
        return next(self._in_use("shields", self.rules.shields), None)

    def _in_use(self, table: str, catalogue: dict[str, Protection]) -> Iterator[Worn]:
        for key, row in keyed_rows(self.sheet, table).items():
            kind = catalogue.get(word(row, "item"))
            if kind and flag(row, "ready") and kind.level <= number(self.sheet, "armour_level"):
                yield Worn(table, key, kind, number(row, "wear"))

    @property
    def armour_penalty(self) -> int:
        weight = max((worn.kind.weight for worn in (self.armour, self.shield) if worn), default=0)
        return -max(0, weight - (number(self.sheet, "armour_level") >= 5))

    @property
    def defence_pool(self) -> int:
        unencumbered = not (self.armour or self.shield)
        instinct = min(self.level("instinctive_fighter"), self.attribute("wisdom")) if unencumbered else 0
        return self.attribute("dexterity") + instinct

    def vitals(self) -> Vitals:
        if self.conscious:
            state = state_in_words(self.life, self.maximum_life)
        else:
            state = text("sheet.dead" if self.dead else "sheet.unconscious")
        bars = [Bar("life", text("d10.life"), self.life, self.maximum_life)]
        if self.powers:
            bars.append(Bar("power_points", text("d10.power-points"), self.power_points, self.maximum_power_points))
        return Vitals(state, tuple(bars), tuple(self._conditions()))

    def _conditions(self) -> Iterator[Text]:
        if self.hero_points:
            yield message("d10.hero-points-left", points=self.hero_points).as_text()
        if self.prone:
            yield text("d10.posture-prone")
        if self.hunger >= 24:
            yield text("d10.hunger")
        if flag(self.sheet, "limb_broken"):
            yield text("d10.limb-broken")
