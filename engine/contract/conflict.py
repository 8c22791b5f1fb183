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
        """What the piece can declare now, and nothing that it cannot."""

    @abstractmethod
    def standing_order(self, state: State, piece: Piece) -> Declaration:
        """What it does when nobody declares for it. This is an NPC's default too."""

    @abstractmethod
    def play(self, table: Table, declarations: Mapping[str, Declaration]) -> None:
        """Play the round's turns. An order may have become impossible since it was declared."""

    @abstractmethod
    def is_active(self, piece: Piece) -> bool:
        """Still standing, and not gone."""

    @abstractmethod
    def vitals(self, piece: Piece) -> Vitals: ...

    @abstractmethod
    def harm(self, table: Table, piece: Piece, amount: int, track: str) -> None:
        """Deal damage that the GM has decreed, or heal if it is negative, with whatever follows from it."""

    def problems(self, state: State, piece: Piece, orders: Declaration) -> Iterable[Problem]:
        """Why well-formed orders are impossible. Fields are named `<slot index>.<parameter>`."""
        return ()

    def remarks(self, state: State, piece: Piece, orders: Declaration) -> Iterable[Text]:
        """What to show under well-formed orders while they are being chosen, such as their cost."""
        return ()

    def odds(self, state: State, piece: Piece, orders: Declaration, onlooker: Onlooker) -> tuple[Odds, ...] | None:
        """The exact odds of each roll that possible orders call for, as things stand. Call it through `engine.odds`.

        They must not depend on any number of another piece that `onlooker` does not know.
        """
        return None

    def likely_order(self, state: State, piece: Piece) -> Declaration:
        """What a forecast has it do: its standing order, except that it does not stay in hiding for ever."""
        return self.standing_order(state, replace(piece, marks=piece.marks | {HIDDEN.key: False}))

    def has_fallen(self, piece: Piece) -> bool:
        """Beaten, dead or alive, and not merely gone."""
        return not piece.gone and not self.is_active(piece)

    def is_dead(self, piece: Piece) -> bool:
        return False

    def is_preliminary(self, state: State) -> bool:
        """The round about to be played, such as a deployment, does not count towards the fight's length."""
        return False

    def round_title(self, state: State) -> Text:
        """What to call the round that `state` is about to play."""
        return message("round.title", number=state.round).as_text()

    def sheet_rules(self, piece: Piece) -> SheetRules | None:
        """For a piece that is not a character, such as a unit, the rules that its sheet follows."""
        return None

    def settings(self) -> tuple[Field, ...]:
        """What the GM sets for the whole fight, kept in `State.marks`."""
        return ()

    def piece_settings(self) -> tuple[Field, ...]:
        """What the GM sets for each piece, kept in `Piece.marks`."""
        return ()

    def tracks(self) -> tuple[Choice, ...]:
        """What a ruling can harm, where there is more than one thing. The first is what damage comes off."""
        return ()

    def stride(self, state: State, piece: Piece) -> int:
        """The metres that the piece can move this round, for the board to show."""
        return 0

    def attack_range(self, state: State, piece: Piece) -> int:
        """The metres that its longest attack carries, for the board to show; 0 for melee alone."""
        return 0

    def declarers(self, state: State) -> tuple[Piece, ...]:
        return tuple(piece for piece in state.pieces if not piece.commander and self.is_active(piece))

    def who_sees(self, piece: Piece) -> Audience:
        return audience.commander_of(piece.id) if piece.hidden else audience.EVERYONE

    def judge(self, table: Table) -> None:
        """After each round, set the state's marks `DECIDED` and `WINNER`."""
        standing = {piece.side for piece in table.state.pieces if self.is_active(piece)}
        decided = len(standing) <= 1 and len({piece.side for piece in table.state.pieces}) > 1
        news = decided and not table.state.decided
        table.set_state(DECIDED, decided or None)
        table.set_state(WINNER, min(standing) if decided and standing else None)
        if news:
            table.tell("round.victory", "round.decided" if standing else "round.nobody-stands")

    def conclude(self, table: Table) -> None:
        """What happens to the pieces when the fight ends."""
        return
