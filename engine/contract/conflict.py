"""What a system says about a fight or a battle."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from engine.contract.odds import Odds
from engine.contract.sheets import SheetRules, Vitals
from engine.fields import Choice, Field, Problem
from engine.rounds import audience
from engine.rounds.audience import Audience, Onlooker
from engine.rounds.inputs import Declaration, Slot
from engine.rounds.state import DECIDED, HIDDEN, WINNER, Piece, State
from engine.rounds.table import Table
from engine.words import Text, message


class ConflictRules(ABC):
    """A fight or a battle. `slots`, `problems` and `standing_order` get a state without what the piece cannot see."""

    # False where the harm done is left to the GM, so that playing on without one decides nothing.
    can_be_forecast = True
    # The parameters that most declarations leave as they are, which the form folds away in this order.
    fine_print: tuple[str, ...] = ("trigger", "fallback")

    @abstractmethod
    def slots(self, state: State, piece: Piece) -> tuple[Slot, ...]:
        """List what the piece can declare now, and nothing that it cannot."""

    @abstractmethod
    def standing_order(self, state: State, piece: Piece) -> Declaration:
        """Return what the piece does when nobody declares for it. This is an NPC's default too."""

    @abstractmethod
    def play(self, table: Table, declarations: Mapping[str, Declaration]) -> None:
        """Play the round's turns. An order may have become impossible since it was declared."""

    @abstractmethod
    def is_active(self, piece: Piece) -> bool:
        """Say whether the piece is still standing, and not gone."""

    @abstractmethod
    def vitals(self, piece: Piece) -> Vitals:
        """Describe the piece's health and conditions."""

    @abstractmethod
    def harm(self, table: Table, piece: Piece, amount: int, track: str) -> None:
        """Deal damage that the GM has decreed, or heal if it is negative, with whatever follows from it."""

    def problems(self, state: State, piece: Piece, orders: Declaration) -> Iterable[Problem]:
        """Yield why well-formed orders are impossible. Fields are named `<slot index>.<parameter>`."""
        return ()

    def remarks(self, state: State, piece: Piece, orders: Declaration) -> Iterable[Text]:
        """Yield what to show under well-formed orders while they are being chosen, such as their cost."""
        return ()

    def odds(self, state: State, piece: Piece, orders: Declaration, onlooker: Onlooker) -> tuple[Odds, ...] | None:
        """Return the exact odds of each roll that possible orders call for. Call it through `engine.odds`.

        They must not depend on any number of another piece that `onlooker` does not know.
        """
        return None

    def likely_order(self, state: State, piece: Piece) -> Declaration:
        """Return what the piece does in a forecast: its standing order, but without staying in hiding for ever."""
        return self.standing_order(state, replace(piece, marks=piece.marks | {HIDDEN.key: False}))

    def has_fallen(self, piece: Piece) -> bool:
        """Say whether the piece is beaten, dead or alive, and not merely gone."""
        return not piece.gone and not self.is_active(piece)

    def is_dead(self, piece: Piece) -> bool:
        return False

    def is_preliminary(self, state: State) -> bool:
        """Say whether the coming round, such as a deployment, is left out of the fight's length."""
        return False

    def round_title(self, state: State) -> Text:
        """Name the round that `state` is about to play."""
        return message("round.title", number=state.round).as_text()

    def sheet_rules(self, piece: Piece) -> SheetRules | None:
        """Return the rules for the sheet of a piece that is not a character, such as a unit."""
        return None

    def settings(self) -> tuple[Field, ...]:
        """List what the GM sets for the whole fight, which is kept in `State.marks`."""
        return ()

    def piece_settings(self) -> tuple[Field, ...]:
        """List what the GM sets for each piece, which is kept in `Piece.marks`."""
        return ()

    def tracks(self) -> tuple[Choice, ...]:
        """List what a ruling can harm, where there is more than one thing. Damage comes off the first."""
        return ()

    def stride(self, state: State, piece: Piece) -> int:
        """Return the metres that the piece can move this round, for the board to show."""
        return 0

    def attack_range(self, state: State, piece: Piece) -> int:
        """Return the metres that its longest attack carries, for the board to show; 0 for melee alone."""
        return 0

    def declarers(self, state: State) -> tuple[Piece, ...]:
        """List the pieces that declare this round: those that are active and have no commander."""
        return tuple(piece for piece in state.pieces if not piece.commander and self.is_active(piece))

    def who_sees(self, piece: Piece) -> Audience:
        """Return the audience that may know that the piece is there."""
        return audience.commander_of(piece.id) if piece.hidden else audience.EVERYONE

    def judge(self, table: Table) -> None:
        """After each round, set the state's marks `DECIDED` and `WINNER`."""
        standing = {piece.side for piece in table.state.pieces if self.is_active(piece)}
        decided = len(standing) <= 1 and len({piece.side for piece in table.state.pieces}) > 1
        newly_decided = decided and not table.state.decided
        table.set_state(DECIDED, decided or None)
        table.set_state(WINNER, min(standing) if decided and standing else None)
        if newly_decided:
            table.tell("round.victory", "round.decided" if standing else "round.nobody-stands")

    def conclude(self, table: Table) -> None:
        """Play what happens to the pieces when the fight ends."""
        return
