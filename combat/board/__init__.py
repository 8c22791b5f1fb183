"""The board: an SVG grid for any kind of encounter. It draws what it is given, so give it only what the reader may see.

Drawing
    `draw(Drawing(...), name)` gives safe HTML: the grid, zoom buttons, a legend and a list of positions. `name` is its
    id in the page; a board that replaces one of the same name keeps its zoom and its selected token. The stylesheet and
    script are on every signed-in page.

A kind of encounter
    In a hook, `board_drawers["battle"] = function` from a `Sight` to a `Drawing`. The fight page, the declare page, the
    GM's preview, each result and the replay then use it, and add the arrows of the events or orders the reader knows.
    An order's arrow runs from its `unit` (or else its declarer) to its `target` or `square`.

Tapping (`static/js/board.js`)
    A tap on a token shows its `near` and `far` squares, `range`, `targets` and `notes`. Inside a `<form>`, a tap also
    fills a field and fires `change`: a token fills the first select that offers its id, and a square the first
    `input[data-square]`. A field that was just in focus comes first. Once a `<fieldset id>` has been used, it has the
    class `board-aim` and only its fields are filled.

    Before filling, the board fires the bubbling event `board:tap`, whose `detail` is
    `{square: "3,4", piece: id or "", selected: id or ""}`; `preventDefault()` stops the filling. Fire `board:select`
    on the board with `detail: {piece}` to select a token and bring it into view.

Painting
    Put `painter(drawing, form)` inside a `<form>`, where `form` is a `PaintForm(data, board, palette)`. Once it is
    valid, `form.terrain()` is the new `Board.terrain`.
"""

from combat.board.drawing import Drawing, Terrain, Token, Zone
from combat.board.painting import PaintForm, painter
from combat.board.sights import Sight
from combat.board.svg import draw

__all__ = ["Drawing", "PaintForm", "Sight", "Terrain", "Token", "Zone", "draw", "painter"]
