"""A battle with a round being played on it."""

from collections import Counter
from typing import Any

from engine.board import Square
from engine.contract.tactics import USES_TACTICS
from engine.rounds import audience
from engine.rounds.audience import EVERYONE
from engine.rounds.events import Arrow
from engine.rounds.inputs import Order
from engine.rounds.marks import Mark
from engine.rounds.state import HIDDEN, SQUARE, Piece
from engine.rounds.table import Table
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.ground import Ground
from engine.systems.d6.war.house_rules import Catalogues
from engine.systems.d6.war.marks import STANDING_ORDER
from engine.systems.d6.war.units import NOWHERE, Unit
from engine.values import Row, Value
from engine.words import Argument, Text


class BattleRound(BattleView):
    """A view that can be changed. Every change goes through here, so that the indexes stay true."""

    def __init__(self, catalogues: Catalogues, table: Table) -> None:
        super().__init__(catalogues, table.state)
        self.table = table
        self.orders_to: Counter[str] = Counter()
        # Ids of the units that have, this round:
        self.obeyed: set[str] = set()
        self.moved: set[str] = set()
        self.attacked: set[str] = set()
        self.repelled: set[str] = set()
        self.oiled: set[str] = set()
        self.scorched: set[str] = set()
        self.waiting = {unit.id: unit for unit in self.units.values() if unit.order.action == "ready"}

    def refresh(self) -> None:
        """Read every piece again, after something else has changed the table."""
        for unit in self.units.values():
            unit.piece = self.table.piece(unit.id)
            unit.square = unit.piece.square or NOWHERE
        self.leaders = {key: self.table.piece(key) for key in self.leaders}
        self.index_squares()

    def mark(self, unit: Unit, mark: Mark[Any], value: Value | None, label: Text | None = None) -> None:
        self.table.set_mark(unit.piece, mark, value, label)
        unit.piece = self.table.piece(unit.id)

    def mark_leader(self, leader: Piece, mark: Mark[Any], value: Value | None) -> None:
        self.table.set_mark(leader, mark, value)
        self.leaders[leader.id] = self.table.piece(leader.id)

    def alter_ground(self, mark: Mark[Any], value: Value) -> None:
        """Set one of the state's marks for gates, ladders and forts, and rebuild the ground."""
        self.table.set_state(mark, value)
        self.set_ground(Ground(self.catalogues, self.table.state))

    def lose_gear(self, unit: Unit, key: str) -> None:
        gear = self.catalogues.gear[key]
        self.table.set_sheet(unit.piece, gear.field, unit.count(key) - 1, gear.name)
        unit.piece = self.table.piece(unit.id)

    def place(self, unit: Unit, square: Square | None) -> None:
        """Put a unit on a square, or with None take it off the field."""
        if self.squares.get(unit.square) is unit:
            del self.squares[unit.square]
        self.mark(unit, SQUARE, str(square) if square else None)
        unit.square = square or NOWHERE
        if square:
            self.squares[square] = unit

    def set_standing_order(self, unit: Unit, order: Order | None) -> None:
        """Set what a unit goes on doing in later rounds."""
        if order is None:
            self.mark(unit, STANDING_ORDER, None)
            return
        row: Row = {"action": order.action}
        for key, value in order.parameters.items():
            if value and key not in ("unit", "drop") and not isinstance(value, tuple):
                row[key] = value
        self.mark(unit, STANDING_ORDER, (row,))
        if order.action == "ready":
            self.waiting[unit.id] = unit

    def finish_order(self, unit: Unit) -> None:
        """End a standing order that has done its job. With tactics, the unit then holds and fights whoever comes."""
        self.set_standing_order(unit, Order("attack") if USES_TACTICS.of(self.ground) else None)

    def reveal(self, unit: Unit) -> None:
        if unit.piece.hidden:
            self.mark(unit, HIDDEN, None)
            self.tell("war.hidden", "appears", unit=unit)

    def tell(self, rule: str, phrase: str, /, arrow: Arrow | None = None, **arguments: Argument | Unit | Piece) -> None:
        """Record an event for all who can see the pieces in it. `phrase` is a message key, less its "war."."""
        self.table.tell(
            rule, f"war.{phrase}", to=EVERYONE, secrets=None, arrow=arrow, minor=False, **_with_pieces(arguments)
        )

    def tell_side(self, side: str, rule: str, phrase: str, /, **arguments: Argument | Unit | Piece) -> None:
        """Record an event for one side alone."""
        to = audience.side(side)
        self.table.tell(rule, f"war.{phrase}", to=to, secrets=None, arrow=None, minor=False, **_with_pieces(arguments))


def arrow_at(unit: Unit, square: Square) -> Arrow:
    return Arrow("attack", str(unit.square), str(square), unit.side)


def _with_pieces(arguments: dict[str, Argument | Unit | Piece]) -> dict[str, Argument | Piece]:
    return {name: value.piece if isinstance(value, Unit) else value for name, value in arguments.items()}
