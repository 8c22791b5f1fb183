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

CRAWL = 10
_CRAWLING = frozenset({"covered_ram", "testudo", "siege_tower"})
_BUSY = frozenset({"ram", "covered_ram", "ladders", "testudo"})
NOWHERE = Square(0, 0)


class Formation(Struct, frozen=True):
    modifier: int
    against_melee: int = 0
    against_missiles: int = 0
    discipline: int = 0
    slows: int = 0


FORMATIONS = {
    "line": Formation(0),
    "scattered": Formation(-3, -5, -5, discipline=6),
    "wedge": Formation(3, 0, -5),
    "shield_wall": Formation(6, 5, 0),
    "phalanx": Formation(9, 5, -5, slows=20),
}


def is_unit(piece: Piece) -> bool:
    return bool(piece.commander)


def is_present(piece: Piece) -> bool:
    """A unit that is neither destroyed nor gone, or a leader who is neither dead nor gone."""
    if piece.gone:
        return False
    if is_unit(piece):
        return MORALE.of(piece) != "destroyed"
    return not (FALLEN.of(piece) or is_dead(piece.sheet))


def is_commander(piece: Piece) -> bool:
    return not piece.commander and ROLE.of(piece) != "lieutenant"


class Unit:
    """`piece` and `square` are kept up to date while a round is played."""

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
        return number(self.piece.sheet, f"gear_{gear}") if gear in self.catalogues.gear else 0

    @property
    def hauled(self) -> frozenset[str]:
        if UNLADEN.of(self.piece):
            return frozenset()
        sheet = self.piece.sheet
        return frozenset(gear for gear in HAULED if sheet.get(f"gear_{gear}") and gear in self.catalogues.gear)

    @property
    def hands_full(self) -> bool:
        return not self.hauled.isdisjoint(_BUSY)

    @property
    def crawls(self) -> bool:
        return not self.hauled.isdisjoint(_CRAWLING)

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

    def discipline(self, at_home: bool) -> int:
        return self.troops.discipline(at_home) + 3 * self.shaken + FORMATIONS[self.formation].discipline

    def movement(self, *, running: bool = False, slowed: int = 0) -> int:
        """In metres, over ground that takes `slowed` off."""
        if self.formation == "shield_wall":
            return 0
        if self.crawls:
            return CRAWL
        slowed += FORMATIONS[self.formation].slows + 10 * ("mantlet" in self.hauled)
        return max(CRAWL, SPEED[self.troops.moves] - slowed) * (4 if running else 1)
