"""A unit as it stands in battle, read from its piece's marks."""

from functools import cached_property

from msgspec import Struct

from engine.board import Square
from engine.rounds.inputs import Order
from engine.rounds.state import Piece
from engine.systems.d6.character import is_dead
from engine.systems.d6.war.house_rules import Catalogues, Gear
from engine.systems.d6.war.marks import FALLEN, FORMATION, HEALTH, MORALE, ROLE, SHAKEN, STANDING_ORDER, UNLADEN
from engine.systems.d6.war.troops import HAULED, SPEED, Troops, full_health
from engine.values import number, word

# In metres a round.
CRAWL = 10
MANTLET_SLOWS = 10
_SLOWS_TO_A_CRAWL = frozenset({"covered_ram", "testudo", "siege_tower"})
_NEEDS_BOTH_HANDS = frozenset({"ram", "covered_ram", "ladders", "testudo"})
NOWHERE = Square(0, 0)


class Formation(Struct, frozen=True):
    """`modifier` adds to the difficulty of ordering it. The rest change Defence, Discipline and movement."""

    modifier: int
    against_melee: int = 0
    against_missiles: int = 0
    discipline: int = 0
    slows: int = 0


FORMATIONS = {
    "line": Formation(modifier=0),
    "scattered": Formation(modifier=-3, against_melee=-5, against_missiles=-5, discipline=6),
    "wedge": Formation(modifier=3, against_melee=0, against_missiles=-5),
    "shield_wall": Formation(modifier=6, against_melee=5, against_missiles=0),
    "phalanx": Formation(modifier=9, against_melee=5, against_missiles=-5, slows=20),
}


def is_unit(piece: Piece) -> bool:
    return bool(piece.commander)


def is_present(piece: Piece) -> bool:
    """Say whether a piece is still in the battle: not gone, and not a destroyed unit or a dead leader."""
    if piece.gone:
        return False
    if is_unit(piece):
        return MORALE.of(piece) != "destroyed"
    return not (FALLEN.of(piece) or is_dead(piece.sheet))


def is_commander(piece: Piece) -> bool:
    return not piece.commander and ROLE.of(piece) != "lieutenant"


class Unit:
    """A unit's piece, with what the rules read off it. `piece` and `square` are kept up to date during a round."""

    def __init__(self, catalogues: Catalogues, piece: Piece) -> None:
        self.catalogues, self.piece = catalogues, piece
        self.id, self.side, self.square = piece.id, piece.side, piece.square or NOWHERE

    @cached_property
    def troops(self) -> Troops:
        return Troops(self.catalogues, self.piece.sheet)

    @property
    def on_field(self) -> bool:
        return self.square != NOWHERE and is_present(self.piece)

    @property
    def morale(self) -> str:
        return MORALE.of(self.piece)

    @property
    def fighting(self) -> bool:
        return self.on_field and self.morale != "routed"

    @property
    def health(self) -> int:
        return HEALTH.of(self.piece) if HEALTH.is_set(self.piece) else full_health(self.piece.sheet)

    @property
    def shaken(self) -> int:
        """How many times it has been disorganised."""
        return SHAKEN.of(self.piece)

    @property
    def formation(self) -> str:
        return FORMATION.of(self.piece)

    @property
    def order(self) -> Order:
        """Its standing order, which has no action if it is idle."""
        row = next(iter(STANDING_ORDER.of(self.piece)), {})
        return Order(word(row, "action"), {key: value for key, value in row.items() if key != "action"})

    @property
    def stopped(self) -> bool:
        return any(effect.stops for effect in self.piece.effects)

    def count(self, gear: str) -> int:
        """Return how many of that gear the unit has."""
        return number(self.piece.sheet, f"gear_{gear}") if gear in self.catalogues.gear else 0

    @property
    def hauled(self) -> frozenset[str]:
        if UNLADEN.of(self.piece):
            return frozenset()
        sheet = self.piece.sheet
        return frozenset(gear for gear in HAULED if sheet.get(f"gear_{gear}") and gear in self.catalogues.gear)

    @property
    def hands_full(self) -> bool:
        return not self.hauled.isdisjoint(_NEEDS_BOTH_HANDS)

    @property
    def crawls(self) -> bool:
        return not self.hauled.isdisjoint(_SLOWS_TO_A_CRAWL)

    @property
    def engines(self) -> list[Gear]:
        if not self.troops.engineers:
            return []
        return [gear for gear in self.catalogues.gear.values() if gear.range for _ in range(self.count(gear.key))]

    @property
    def breakable(self) -> Gear | None:
        """What an attack on its gear strikes: a tower or covered ram before any engine."""
        hauled = (self.catalogues.gear[key] for key in sorted(self.hauled, reverse=True))
        return next((gear for gear in (*hauled, *self.engines) if gear.health), None)

    def discipline(self, *, at_home: bool) -> int:
        return self.troops.discipline(at_home=at_home) + 3 * self.shaken + FORMATIONS[self.formation].discipline

    def movement(self, *, running: bool = False, slowed: int = 0) -> int:
        """Return the metres that it can move, over ground that takes `slowed` off."""
        if self.formation == "shield_wall":
            return 0
        if self.crawls:
            return CRAWL
        slowed += FORMATIONS[self.formation].slows
        if "mantlet" in self.hauled:
            slowed += MANTLET_SLOWS
        return max(CRAWL, SPEED[self.troops.moves] - slowed) * (4 if running else 1)
