import re

import pytest
from django.urls import reverse

from combat.actions.changing import reloaded
from combat.actions.committing import undo_round
from combat.actions.declaring import declare
from combat.actions.previewing import lock_round
from combat.actions.roster import Entry, PieceChanges, change_piece, join
from combat.board import sights
from combat.board.actions import arrange, remove_board, set_backdrop
from combat.models import Amendment
from combat.models.board import Backdrop
from engine.board import Board, Square
from engine.rounds.inputs import Order
from tests.archive.files import entries, exported, rows
from tests.cast import Cast, picture_file
from web.refusals import Refusal


class Brawl:
    """Ana at 1,1 and Luís at 1,2, with two thugs too far away to reach them in a round."""

    def __init__(self, cast):
        self.cast, self.encounter = cast, cast.fight()
        self.ana, self.luis, self.thug, self.other = (piece.id for piece in self.fight.stored.pieces)
        places = {self.ana: (1, 1), self.luis: (1, 2), self.thug: (40, 1), self.other: (40, 2)}
        arrange(cast.gm, self.encounter, Board(40, 6), {piece: Square(*at) for piece, at in places.items()})

    @property
    def fight(self):
        return reloaded(self.encounter)

    def square(self, piece):
        return self.fight.stored.piece(piece).square

    def url(self, route, *more):
        return reverse(route, args=[self.encounter.id, *more])

    def seen_by(self, role):
        return sights.as_it_stands(self.cast.viewer(role), self.fight)

    def token(self, role, piece):
        return next(token for token in self.seen_by(role).tokens if token.id == piece)

    def walk(self, to):
        declare(self.cast.viewer("ana"), self.encounter, self.ana, (Order("move", {"square": to}),))

    def lurk(self, square):
        lurker = self.cast.game.character(None, "Lurker", "", self.cast.sheet, hidden=True)
        join(self.cast.gm, self.encounter, [Entry(lurker, "others", hidden=True)])
        piece = self.cast.game.piece(self.encounter, "Lurker")
        arrange(self.cast.gm, self.encounter, places={piece: square})
        return piece


@pytest.fixture
def brawl(cast):
    return Brawl(cast)


def board_in(html):
    return re.search(r"<figure class=\"board\".*?</figure>", html, re.DOTALL)[0]


@pytest.mark.parametrize("system", ["ryf", "d10", "d6", "freeform"])
def test_a_fight_in_any_system_can_be_played_on_a_board(db, system):
    cast = Cast(system)
    encounter = cast.fight()
    form = {"width": 12, "height": 8, "metres": 2}
    assert cast.client("gm").post(reverse("board-settings", args=[encounter.id]), form).status_code == 302
    assert len({piece.square for piece in reloaded(encounter).stored.pieces} - {None}) == 4
    declaring = reverse("declare", args=[encounter.id, cast.game.piece(encounter, "Ana")])
    assert board_in(cast.page("ana", declaring)).count("data-piece=") == 4
    result = cast.game.resolve(encounter)
    assert "data-piece=" in board_in(cast.page("luis", reverse("round-result", args=[encounter.id, result.id])))


def test_a_fight_has_no_board_until_the_gm_adds_one(cast):
    assert "data-board" not in cast.page("gm", cast.fight().get_absolute_url())


def test_someone_hidden_leaves_no_gap_when_the_sides_line_up(cast):
    encounter = cast.fight()
    hidden = cast.game.piece(encounter, "Thug")
    squares = []
    for marks in ({"gone": True}, {"gone": False, "hidden": True}):
        change_piece(cast.gm, encounter, hidden, PieceChanges(marks=marks))
        arrange(cast.gm, encounter, Board(9, 9))
        squares.append([piece.square for piece in reloaded(encounter).stored.pieces if piece.id != hidden])
        remove_board(cast.gm, encounter)
    assert squares[0] == squares[1]


def test_a_hidden_piece_makes_no_difference_to_a_players_board(brawl):
    before = board_in(brawl.cast.page("ana", brawl.url("encounter")))
    lurker = brawl.lurk(Square(2, 1))
    assert board_in(brawl.cast.page("ana", brawl.url("encounter"))) == before
    assert brawl.token("gm", lurker).hidden


def test_a_hidden_piece_moves_without_an_arrow_for_the_players(brawl):
    lurker = brawl.lurk(Square(20, 6))
    declare(brawl.cast.gm, brawl.encounter, lurker, (Order("move", {"square": "21,6"}),))
    result = brawl.cast.game.resolve(brawl.encounter)
    starts = {
        role: {arrow.start for arrow in sights.after(brawl.cast.viewer(role), brawl.fight, result).arrows}
        for role in ("gm", "ana")
    }
    assert starts["gm"] - starts["ana"] == {"20,6"}


def test_reach_and_life_are_shown_only_to_those_who_know_the_numbers(brawl):
    own, foe = brawl.token("ana", brawl.ana), brawl.token("ana", brawl.thug)
    assert (Square(2, 1) in own.near, Square(1, 2) in own.near, own.range, own.life) == (True, False, 1, 1)
    assert (foe.near, foe.range, foe.life, foe.notes, foe.targets) == (frozenset(), 0, None, (), ())
    change_piece(brawl.cast.gm, brawl.encounter, brawl.thug, PieceChanges(numbers_shown=True))
    assert Square(39, 1) in brawl.token("ana", brawl.thug).near


def test_an_orders_arrow_is_as_sealed_as_the_order(brawl):
    brawl.walk("3,1")
    ends = {role: [arrow.end for arrow in brawl.seen_by(role).plans] for role in ("ana", "gm", "luis", "spectator")}
    assert ends == {"ana": ["3,1"], "gm": ["3,1"], "luis": [], "spectator": []}


def test_only_the_gm_sees_where_the_preview_leaves_everyone(brawl):
    brawl.walk("3,1")
    lock_round(brawl.cast.gm, brawl.encounter)
    assert 'data-at="3,1"' in brawl.cast.page("gm", brawl.url("encounter"))
    assert 'data-at="3,1"' not in brawl.cast.page("ana", brawl.url("encounter"))


def test_the_replay_starts_before_the_first_round_and_leaves_out_what_was_undone(brawl):
    for square in ("3,1", "4,2", "5,3"):
        brawl.walk(square)
        result = brawl.cast.game.resolve(brawl.encounter)
    undo_round(brawl.cast.gm, brawl.encounter, result.id)
    pages = (brawl.cast.page("luis", f"{brawl.url('replay')}?step={step}") for step in ("x", 1, 2, 3))
    assert [re.search(r'data-name="Ana" data-at="(.*?)"', page)[1] for page in pages] == ["1,1", "3,1", "4,2", "4,2"]


def test_two_tokens_cannot_share_a_square_but_can_swap(brawl):
    with pytest.raises(Refusal, match="Luís is on that square"):
        arrange(brawl.cast.gm, brawl.encounter, places={brawl.ana: Square(1, 2)})
    arrange(brawl.cast.gm, brawl.encounter, places={brawl.ana: Square(1, 2), brawl.luis: Square(1, 1)})
    assert brawl.square(brawl.ana) == (1, 2)


@pytest.mark.parametrize(("typed", "reason"), [("41,1", "from 1,1 to 40,6"), ("1,2", "Luís is on that square")])
def test_a_refused_move_keeps_what_was_typed_and_moves_nobody(brawl, typed, reason):
    response = brawl.cast.client("gm").post(brawl.url("place-tokens"), {brawl.ana: typed, brawl.thug: "9,4"})
    assert list(response.context["form"].errors) == [brawl.ana]
    assert (response.status_code, reason in response.text, 'value="9,4"' in response.text) == (400, True, True)
    assert brawl.square(brawl.thug) == (40, 1)


def test_a_form_left_open_does_not_undo_a_move_made_since(brawl):
    arrange(brawl.cast.gm, brawl.encounter, places={brawl.ana: Square(5, 5)})
    form = {brawl.ana: "1,1", f"initial-{brawl.ana}": "1,1", brawl.luis: "", f"initial-{brawl.luis}": "1,2"}
    brawl.cast.client("gm").post(brawl.url("place-tokens"), form)
    assert (brawl.square(brawl.ana), brawl.square(brawl.luis)) == ((5, 5), None)
    assert "reach: Luís." in brawl.cast.page("gm", brawl.url("encounter"))


def test_a_board_cannot_shrink_from_under_someone(brawl):
    response = brawl.cast.client("gm").post(brawl.url("board-settings"), {"width": 9, "height": 6, "metres": 1})
    assert "would be off the board" in response.text
    assert brawl.fight.stored.board.width == 40


def test_moves_go_on_the_record_only_after_a_preview(brawl):
    arrange(brawl.cast.gm, brawl.encounter, places={brawl.ana: Square(2, 2)})
    lock_round(brawl.cast.gm, brawl.encounter)
    arrange(brawl.cast.gm, brawl.encounter, places={brawl.ana: Square(2, 2)})
    arrange(brawl.cast.gm, brawl.encounter, places={brawl.ana: Square(3, 3)})
    remove_board(brawl.cast.gm, brawl.encounter)
    assert [each.text.en for each in Amendment.objects.all()] == ["Ana: 2,2 → 3,3", "The board was removed."]
    assert brawl.square(brawl.ana) is None


@pytest.mark.parametrize("route", ["board-settings", "place-tokens", "remove-board"])
def test_a_player_cannot_arrange_the_board(brawl, route):
    before = brawl.fight.stored
    response = brawl.cast.client("ana").post(
        brawl.url(route), {"width": 50, "height": 9, "metres": 1, brawl.ana: "2,2"}
    )
    assert response.status_code in (403, 404)
    assert brawl.fight.stored == before


def test_the_picture_is_served_only_while_it_lies_under_a_board_that_one_sees(brawl):
    set_backdrop(brawl.cast.gm, brawl.encounter, picture_file())
    url = brawl.seen_by("ana").picture
    assert [brawl.cast.client(role).get(url).status_code for role in ("ana", "outsider")] == [200, 404]
    set_backdrop(brawl.cast.gm, brawl.encounter, None)
    assert brawl.cast.client("ana").get(url).status_code == 404


def test_a_file_that_is_no_picture_changes_nothing(brawl):
    set_backdrop(brawl.cast.gm, brawl.encounter, picture_file())
    broken = picture_file()
    broken.file.truncate(20)
    form = {"width": 50, "height": 6, "metres": 1, "picture": broken}
    response = brawl.cast.client("gm").post(brawl.url("board-settings"), form)
    assert list(response.context["form"].errors) == ["picture"]
    assert (brawl.fight.stored.board.width, Backdrop.objects.count()) == (40, 1)


def test_the_api_sets_shows_and_removes_the_picture(cast, brawl):
    url, gm = brawl.url("api:board-picture"), cast.client("gm")
    assert cast.client("ana").post(url, {"picture": picture_file()}).status_code == 404
    picture = gm.post(url, {"picture": picture_file()}).json()["picture"]
    assert cast.client("ana").get(brawl.url("api:board")).json()["picture"] == picture
    assert cast.client("ana").get(picture).status_code == 200
    assert gm.delete(url).status_code == 204
    assert gm.get(brawl.url("api:board")).json()["picture"] is None


def test_a_players_export_has_the_board_and_the_squares_that_they_see(cast, brawl):
    brawl.lurk(Square(33, 5))
    set_backdrop(cast.gm, brawl.encounter, picture_file())
    brawl.walk("3,1")
    cast.game.resolve(brawl.encounter)
    content = exported(cast.viewer("ana"))
    [fight], [result] = rows(content, "fights"), rows(content, "results")
    assert (fight["board"]["width"], fight["pieces"][0]["square"]) == (40, "3,1")
    assert (len(result["squares"]), result["squares"][0]) == (4, {"name": "Ana", "square": "3,1"})
    assert f"pictures/{brawl.fight.backdrop.id}.webp" in entries(content)
    assert not any(b"33,5" in entries(content)[name] for name in ("fights.jsonl", "results.jsonl"))


def test_changing_the_action_keeps_a_square_that_was_chosen_but_not_the_standing_order_s(db):
    cast = Cast("d10")
    encounter = cast.fight()
    cast.client("gm").post(reverse("board-settings", args=[encounter.id]), {"width": 30, "height": 8, "metres": 5})
    url = reverse("declare", args=[encounter.id, cast.game.piece(encounter, "Ana")])

    def square_in(html):
        return re.search(r'value="([^"]*)"', re.search(r'<input[^>]*name="0.square"[^>]*>', html)[0])[1]

    def after_changing(square):
        form = {"0.drawn-for": "move", "0.action": "attack", "0.square": square}
        return square_in(cast.client("ana").post(url, form).text)

    suggested = square_in(cast.page("ana", url))
    assert suggested
    assert after_changing(suggested) == ""
    assert after_changing("2,2") == "2,2"


def test_a_refused_declaration_says_so_above_the_board(cast, brawl):
    encounter = cast.campaign.scenes.get().encounters.get()
    lock_round(cast.gm, encounter)
    url = reverse("declare", args=[encounter.id, cast.game.piece(encounter, "Ana")])
    page = cast.client("ana").post(url, {"intent": "declare", "0.action": "hold"}).text
    assert page.count("declarations are locked") == 1
    assert page.index("declarations are locked") < page.index("data-board")
