"""Giving a fight a board, and putting its pieces on it."""

from collections.abc import Iterator, Mapping

from django.core.files import File
from django.http import Http404
from django.utils.translation import gettext as _
from msgspec.structs import replace

from campaigns.core.viewers import Viewer
from campaigns.posts.actions.pictures import upload_picture
from combat.actions.changing import amend, changing, store_state
from combat.fight import Fight
from combat.models import Encounter
from combat.models.board import Backdrop
from engine.board import MAX_SIDE, Board, Square
from engine.contract.system import FIGHT
from engine.rounds.state import SQUARE, Piece, State
from web.refusals import Refusal

SMALLEST_SIDE = 2
MOST_METRES = 100
Places = Mapping[str, Square | None]


def arrange(
    viewer: Viewer,
    encounter: Encounter,
    board: Board | None = None,
    places: Places | None = None,
    number: int | None = None,
) -> None:
    """Add or resize the board and move pieces, all or nothing. None as a place takes the piece off the board.

    A refusal's field is the piece's id. On a new board, whoever is given no place lines up with their side.
    """
    _require_gm_of_fight(viewer, encounter)
    with changing(viewer, encounter, number=number) as fight:
        old, places = fight.stored, dict(places or {})
        board = board or old.board
        if board is None:
            raise Refusal(_("This fight has no board."))
        _check_size(board)
        if unknown := [piece_id for piece_id in places if old.find(piece_id) is None]:
            raise Refusal(_("There is no such combatant."), unknown[0])
        if old.board is None:
            places |= _lined_up(old, board, places)
        state = replace(old, board=board, pieces=tuple(placed(p, places.get(p.id, p.square)) for p in old.pieces))
        # Those who have left are not drawn, so they need not hold up a smaller board.
        strays = [placed(p, square=None) for p in state.pieces if p.gone and p.square and not board.holds(p.square)]
        for stray in strays:
            state = state.with_piece(stray)
        _check_places(old, state, board)
        _record_changes(viewer, fight, state)
        store_state(fight, state)


def remove_board(viewer: Viewer, encounter: Encounter) -> None:
    _require_gm_of_fight(viewer, encounter)
    with changing(viewer, encounter) as fight:
        if fight.stored.board:
            amend(viewer, fight, lambda: _("The board was removed."))
            store_state(
                fight,
                replace(fight.stored, board=None, pieces=tuple(placed(p, square=None) for p in fight.stored.pieces)),
            )
            Backdrop.objects.filter(encounter=encounter).delete()


def set_backdrop(viewer: Viewer, encounter: Encounter, upload: "File[bytes] | None") -> None:
    """Put a picture under the board, or with None take it away."""
    _require_gm_of_fight(viewer, encounter)
    with changing(viewer, encounter, public=True) as fight:
        if fight.stored.board is None:
            raise Refusal(_("This fight has no board."))
        Backdrop.objects.filter(encounter=encounter).delete()
        if upload:
            Backdrop.objects.create(encounter=encounter, picture=upload_picture(viewer, upload))


def _require_gm_of_fight(viewer: Viewer, encounter: Encounter) -> None:
    """Let only the GM of a fight through. Other kinds of encounter lay out their boards by their own rules."""
    viewer.require_gm()
    if encounter.kind != FIGHT:
        raise Http404


def _check_size(board: Board) -> None:
    for field, value in (("width", board.width), ("height", board.height)):
        if not SMALLEST_SIDE <= value <= MAX_SIDE:
            raise Refusal(_("A board has from 2 to 100 squares a side."), field)
    if not 1 <= board.metres <= MOST_METRES:
        raise Refusal(_("A square measures from 1 to 100 metres."), "metres")


def placed(piece: Piece, square: Square | None = None) -> Piece:
    """Return the piece on that square, or with None off the board."""
    marks = {key: value for key, value in piece.marks.items() if key != SQUARE.key}
    if square:
        marks[SQUARE.key] = str(square)
    return replace(piece, marks=marks)


def _lined_up(state: State, board: Board, places: Places) -> Iterator[tuple[str, Square]]:
    """Yield a square for each piece that has none: the party on the left, and the foes on the right.

    The hidden go last, so that no gap gives them away.
    """
    free = {Square(x, y) for x in range(1, board.width + 1) for y in range(1, board.height + 1)} - set(places.values())
    across, middle = (board.width + 1) // 2, (board.height + 1) // 2
    anchors = {"party": Square(across - 2, middle), "foes": Square(across + 3, middle)}
    for piece in sorted(state.pieces, key=lambda piece: piece.hidden):
        if free and piece.id not in places and not piece.gone:
            anchor = anchors.get(piece.side, Square(across, 1))
            square = min(free, key=lambda at: (3 * abs(at.x - anchor.x) + abs(at.y - anchor.y), at))
            free.remove(square)
            yield piece.id, square


def _check_places(old: State, state: State, board: Board) -> None:
    present = [piece for piece in state.pieces if not piece.gone]
    for piece in present:
        if piece.square and not board.holds(piece.square):
            raise Refusal(_("%(name)s would be off the board.") % {"name": piece.name}, piece.id)
        # In play someone may step onto the fallen, so only a piece that the GM moves is held to this.
        moved = piece.square and piece.square != old.piece(piece.id).square
        if moved and (other := next((p for p in present if p.id != piece.id and p.square == piece.square), None)):
            raise Refusal(_("%(name)s is on that square.") % {"name": other.name}, piece.id)


def _record_changes(viewer: Viewer, fight: Fight, state: State) -> None:
    def changes() -> Iterator[str]:
        if state.board != fight.stored.board:
            yield f"{_size_in_words(fight.stored.board)} → {_size_in_words(state.board)}"
        for old, new in zip(fight.stored.pieces, state.pieces, strict=True):
            if old.square != new.square:
                yield f"{old.name}: {old.square or '—'} → {new.square or '—'}"

    if any(changes()):
        amend(viewer, fight, lambda: "; ".join(changes()))


def _size_in_words(board: Board | None) -> str:
    if board is None:
        return _("No board")
    size = {"width": board.width, "height": board.height, "metres": board.metres}
    return _("A board of %(width)d × %(height)d squares of %(metres)d m") % size
