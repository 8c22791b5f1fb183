"""The GM's forms for a fight's board."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from combat.actions.board import MOST_METRES, SMALLEST_SIDE
from combat.board.fields import SquareField
from engine.board import MAX_SIDE, Board, Square
from engine.rounds.state import State

USUAL_BOARD = Board(16, 12)


class BoardForm(forms.Form):
    width = forms.IntegerField(label=_("Columns"), min_value=SMALLEST_SIDE, max_value=MAX_SIDE)
    height = forms.IntegerField(label=_("Rows"), min_value=SMALLEST_SIDE, max_value=MAX_SIDE)
    metres = forms.IntegerField(label=_("Metres to a square"), min_value=1, max_value=MOST_METRES)
    picture = forms.FileField(
        label=_("Background picture"),
        required=False,
        help_text=_("Optional. It is stretched to fit the grid, and everyone who sees the fight sees all of it."),
        widget=forms.FileInput({"accept": "image/*"}),
    )
    no_picture = forms.BooleanField(label=_("Remove the picture"), required=False)

    def __init__(self, data: Any, files: Any, board: Board | None, *, has_picture: bool) -> None:
        board = board or USUAL_BOARD
        super().__init__(data, files, initial={"width": board.width, "height": board.height, "metres": board.metres})
        if not has_picture:
            del self.fields["no_picture"]

    def board(self) -> Board:
        return Board(*(self.cleaned_data[name] for name in ("width", "height", "metres")))


class PlacesForm(forms.Form):
    """A square for each piece. Only those that were edited count, so a page left open undoes nobody's move."""

    def __init__(self, data: Any, state: State, board: Board) -> None:
        super().__init__(data)
        for piece in state.pieces:
            if not piece.gone:
                at = str(piece.square or "")
                self.fields[piece.id] = SquareField(board, label=piece.name, initial=at, show_hidden_initial=True)

    def places(self) -> dict[str, Square | None]:
        """Leaves out whatever is not a square."""
        self.is_valid()
        cleaned = self.cleaned_data if self.is_bound else {}
        return {piece: square for piece, square in cleaned.items() if piece in self.changed_data}
