"""Painting terrain. The page sends strokes, which are laid over the terrain that the board has."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from combat.board.drawing import Drawing, Terrain
from combat.board.forms import SquareField
from combat.board.svg import layout
from engine.board import Board, Square

MOST_STROKES = 20_000
# A terrain key, or "" for open ground, and two opposite corners.
Stroke = tuple[str, Square, Square]


class PaintForm(forms.Form):
    """Strokes of terrain, painted or typed. Its inputs are named `paint-…`, so it can share a `<form>` with another."""

    prefix = "paint"
    strokes = forms.CharField(required=False, widget=forms.HiddenInput)
    brush = forms.ChoiceField(required=False)

    def __init__(self, data: Any, board: Board, palette: Sequence[Terrain]) -> None:
        super().__init__(data, initial={"brush": palette[0].key if palette else ""})
        self.board, self.keys = board, {"", *(terrain.key for terrain in palette)}
        self.fields["brush"].choices = [(key, key) for key in self.keys]  # type: ignore[attr-defined]
        self.fields["first"] = SquareField(board, label=_("From square"))
        self.fields["last"] = SquareField(board, label=_("To square"))

    def clean_strokes(self) -> list[Stroke]:
        try:
            strokes = msgspec.json.decode(self.cleaned_data["strokes"] or "[]", type=list[Stroke])
        except msgspec.DecodeError as error:
            raise forms.ValidationError(_("The painting could not be read. Reload the page.")) from error
        if len(strokes) > MOST_STROKES or any(key not in self.keys for key, *corners in strokes):
            raise forms.ValidationError(_("The painting could not be read. Reload the page."))
        return strokes

    def terrain(self) -> dict[str, str]:
        """Return the board's terrain with the strokes laid over it, in order."""
        data, board = self.cleaned_data, self.board
        strokes = list(data["strokes"])
        if corner := data["first"] or data["last"]:
            strokes.append((data["brush"], corner, data["last"] or corner))
        rows: list[list[str]] = [
            [board.terrain.get(f"{x},{y}", "") for x in range(1, board.width + 1)] for y in range(1, board.height + 1)
        ]
        for key, one, other in strokes:
            columns = slice(max(0, min(one.x, other.x) - 1), max(0, one.x, other.x))
            for row in rows[max(0, min(one.y, other.y) - 1) : max(0, one.y, other.y)]:
                row[columns] = [key] * len(row[columns])
        return {f"{x},{y}": key for y, row in enumerate(rows, 1) for x, key in enumerate(row, 1) if key}


def painter(drawing: Drawing, form: PaintForm, name: str = "board") -> SafeString:
    """Render the board with the tools for painting it."""
    return mark_safe(
        render_to_string(
            "board/painter.html",
            layout(drawing, name) | {"form": form, "corner": Square(drawing.width, drawing.height)},
        )
    )
