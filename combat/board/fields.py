from typing import Any

from django import forms
from django.utils.translation import gettext as _

from engine.board import Board, Square


class SquareField(forms.Field):
    """An optional square of a board, typed as `column,row`."""

    def __init__(self, board: Board, **options: Any) -> None:
        widget = forms.TextInput({"data-square": "", "placeholder": _("column,row"), "autocomplete": "off"})
        super().__init__(required=False, widget=widget, **options)
        self.board = board

    def to_python(self, value: object) -> Square | None:
        if not (written := str(value or "").strip()):
            return None
        square = Square.read(written)
        if square is None or not self.board.holds(square):
            corner = Square(self.board.width, self.board.height)
            raise forms.ValidationError(_("Give a column and a row, from 1,1 to %(corner)s.") % {"corner": corner})
        return square
