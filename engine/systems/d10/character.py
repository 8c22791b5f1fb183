"""What the rules read off a sheet and, in a fight, off its piece."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from engine.contract.sheets import Bar, Vitals, state_in_words
from engine.dice import Modifier
from engine.rounds.ranks import is_minion
from engine.rounds.state import Piece
from engine.rounds.turns import effect_modifiers
from engine.systems.d10 import maths
from engine.systems.d10.house_rules import HouseRules, Power, Protection
from engine.systems.d10.marks import POSTURE, SIZE, attribute_boost
from engine.values import Row, Values, flag, number, rows, word
from engine.words import Text, message, text

SIZES = {"tiny": -2, "small": -1, "human": 0, "large": 1, "huge": 2}


def modifiers(*named: tuple[str, int]) -> tuple[Modifier, ...]:
    """Make a modifier of each value that is not zero, labelled with the phrase `d10.<name>`."""
    return tuple(Modifier(text(f"d10.{name}"), value) for name, value in named if value)


def keyed_rows(sheet: Values, table: str) -> dict[str, Row]:
    """Return a table's rows by key. A row with no key, or with another's, is known by what it holds."""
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
    """Return a table's rows with `changes` made to the one that has this key."""
    return tuple(row | changes if own == key else row for own, row in keyed_rows(sheet, table).items())


def can_fight(piece: Piece) -> bool:
    """Whether a piece has the life to fight on: any at all or, for a minion, more than half."""
    life = number(piece.sheet, "life")
    return life > 0 and not (is_minion(piece) and 2 * life <= maths.maximum_life(number(piece.sheet, "constitution")))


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
    """A sheet, or a piece in a fight, as the rules read it. It is a snapshot: make another after a change."""

    def __init__(self, rules: HouseRules, source: Values | Piece) -> None:
        self.rules = rules
        self.piece = source if isinstance(source, Piece) else Piece(id="", name="", side="", sheet=source)
        self.sheet, self.marks = self.piece.sheet, self.piece.marks
        # Levels by key, of the skills that the character has.
        self.skills = {word(row, "skill"): number(row, "level") for row in rows(self.sheet, "skills")}
        self._lost_to_hunger = maths.hunger_loss(self.hunger)

    def attribute(self, key: str) -> int:
        """Return an attribute as it stands now, with hunger and any boost."""
        mark = attribute_boost(key)
        boost = mark.of(self) if mark.key in self.marks and self.piece.effect(mark.key) else 0
        return max(0, number(self.sheet, key) - self._lost_to_hunger) + boost

    def bonus(self, *attributes: str) -> Modifier:
        """Return the best of some attributes, as a modifier."""
        best = max(attributes, key=self.attribute) if len(attributes) > 1 else attributes[0]
        return Modifier(text(f"d10.{best}"), self.attribute(best))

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
        return maths.maximum_life(number(self.sheet, "constitution"))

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
        if is_minion(self.piece):
            return 0
        earned = number(self.sheet, "development") // 10 + number(self.sheet, "hero_awarded")
        return max(0, earned - number(self.sheet, "hero_spent"))

    @property
    def lucky_tries(self) -> int:
        """The further rerolls that Lucky adds to the one that a hero point buys."""
        return min(3, self.level("lucky") // 2)

    @property
    def size(self) -> int:
        return SIZES.get(SIZE.of(self) or word(self.sheet, "size"), 0)

    @property
    def prone(self) -> bool:
        return POSTURE.of(self) == "prone"

    @property
    def penalties(self) -> tuple[Modifier, ...]:
        """What every d10 roll suffers."""
        wounds = maths.wound_penalty(self.life, self.maximum_life)
        return modifiers(("wounds", wounds), ("hunger", -1 if self.hunger >= 24 else 0)) + effect_modifiers(self.piece)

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
        relief = 1 if number(self.sheet, "armour_level") >= 5 else 0
        return -max(0, weight - relief)

    @property
    def defence_pool(self) -> int:
        """The points that can be split among the round's defences."""
        unencumbered = not (self.armour or self.shield)
        instinct = min(self.level("instinctive_fighter"), self.attribute("wisdom")) if unencumbered else 0
        return self.attribute("dexterity") + instinct

    def vitals(self) -> Vitals:
        if can_fight(self.piece):
            state = state_in_words(self.life, self.maximum_life)
        elif self.conscious:
            state = text("d10.out-of-the-fight")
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
