import json
import random
import re

import pytest
from django.utils import translation

from combat.board import Drawing, PaintForm, Terrain, Token, Zone, draw, painter
from combat.board.shapes import rectangles
from engine.board import Board, Square
from engine.rounds.events import Arrow

PALETTE = (Terrain("river", "River"), Terrain("lava", "Lava"))


def squares(first, last):
    return [Square(x, y) for x in range(first[0], last[0] + 1) for y in range(first[1], last[1] + 1)]


def painted(board, *strokes, **typed):
    data = {"paint-strokes": json.dumps(strokes)} | {f"paint-{name}": value for name, value in typed.items()}
    return PaintForm(data, board, PALETTE)


@pytest.mark.parametrize("seed", range(10))
def test_merged_rectangles_cover_each_square_once_and_no_other(seed):
    chosen = random.Random(seed).sample(squares((1, 1), (9, 9)), 20 + 6 * seed)
    assert sorted(square for corners in rectangles(chosen) for square in squares(*corners)) == sorted(chosen)


def test_a_field_covered_in_one_terrain_is_one_rectangle():
    html = draw(Drawing(100, 100, terrain=dict.fromkeys(squares((1, 1), (100, 100)), "river"), palette=PALETTE))
    assert 'd="M0 0h2000v2000h-2000z"' in html
    assert len(html) < 12_000


def test_terrain_that_the_gm_made_up_gets_a_spare_style_and_a_line_in_the_legend():
    html = draw(Drawing(5, 5, terrain={Square(1, 1): "lava"}, palette=PALETTE))
    assert "terrain-spare-0" in html
    assert re.search(r"</svg>\s*Lava\s*</li>", html)
    assert not re.search(r"</svg>\s*River\s*</li>", html)


def test_names_stay_text_and_coordinates_are_not_translated():
    token = Token("a", Square(90, 90), '<b onclick="x">', "red", life=0.5)
    zone = Zone(Square(1, 1), Square(2, 2), "<i>")
    arrows = [Arrow("attack", "90,90", "1,1", "red"), Arrow("move", "2,2", "2,2", "red")]
    with translation.override("es"):
        html = draw(Drawing(100, 100, sides={"red": "<u>"}, tokens=[token], zones=[zone], arrows=arrows))
    assert not any(tag in html for tag in ("<b ", "<i>", "<u>"))
    assert "translate(1790 1790)" in html
    assert html.count('class="arrow attack side-0"') == 1
    assert 'class="arrow move side-0"' not in html


def test_strokes_are_laid_in_order_and_clipped_to_the_board_and_a_typed_rectangle_comes_last():
    strokes = (["river", [9, 2], [-4, 2]], ["", [2, 1], [2, 9]], ["river", [-3, -3], [-1, -1]])
    form = painted(Board(3, 3, 1, {"1,1": "lava", "2,1": "lava"}), *strokes, brush="lava", first="3,3", last="3,2")
    assert form.is_valid()
    assert form.terrain() == {"1,1": "lava", "1,2": "river", "3,2": "lava", "3,3": "lava"}


def test_a_rectangle_off_the_board_is_refused_and_the_strokes_are_kept():
    form = painted(Board(3, 3), ["river", [1, 1], [1, 1]], first="4,1")
    html = painter(Drawing(3, 3, palette=PALETTE), form)
    assert form.errors == {"first": ["Give a column and a row, from 1,1 to 3,3."]}
    assert "[[&quot;river&quot;, [1, 1], [1, 1]]]" in html


@pytest.mark.parametrize("stroke", [["ice", [1, 1], [1, 1]], ["river", "1,1"], 7])
def test_strokes_that_make_no_sense_are_refused(stroke):
    assert list(painted(Board(3, 3), stroke).errors) == ["strokes"]
