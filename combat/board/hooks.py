"""The board in a fight's pages."""

from dataclasses import replace

from django.http import HttpRequest
from django.template.loader import render_to_string

from campaigns import extensions
from campaigns.core.viewers import Viewer
from campaigns.models import Picture
from combat.access.encounters import visible_encounters, visible_results, visible_state
from combat.board import draw, sights
from combat.board.fights import draw_fight
from combat.extensions import board_drawers
from combat.fight import Fight
from combat.models import RoundResult
from combat.models.board import Backdrop
from engine.contract.system import FIGHT
from engine.rounds.state import Piece
from web.extensions import fills


@fills("head", 20)
def board_files(request: HttpRequest) -> str:
    """On every page, since a board can arrive in a live block or under a post."""
    return render_to_string("board/head.html") if request.user.is_authenticated else ""


@fills("fight", 30)
def board_of_fight(request: HttpRequest, viewer: Viewer, fight: Fight) -> str:
    previewed = sights.as_previewed(viewer, fight)
    drawing = previewed or sights.as_it_stands(viewer, fight)
    if drawing is None:
        return ""
    fighting = visible_state(viewer, fight).pieces if fight.encounter.kind == FIGHT and fight.encounter.running else ()
    unplaced = [piece.name for piece in fighting if not piece.square and fight.rules.is_active(piece)]
    context = {"board": draw(drawing), "previewed": bool(previewed), "unplaced": unplaced}
    return render_to_string("board/fight.html", context)


@fills("fight-tools", 30)
def board_tools(request: HttpRequest, viewer: Viewer, fight: Fight) -> str:
    context = {
        "fight": fight,
        "arranges": viewer.is_gm and fight.encounter.running and fight.encounter.kind == FIGHT,
        "replayable": fight.stored.board and visible_results(viewer, fight.encounter).filter(retracted=False).exists(),
    }
    return render_to_string("board/tools.html", context)


@fills("declare", 30)
def board_to_declare_on(request: HttpRequest, viewer: Viewer, fight: Fight, piece: Piece) -> str:
    drawing = fight.stored.board and sights.drawing_of(viewer, fight, fight.state, planning=True)
    if not drawing:
        return ""
    return render_to_string("board/declare.html", {"board": draw(replace(drawing, selected=piece.id)), "piece": piece})


@fills("round-result", 30)
def board_of_result(request: HttpRequest, viewer: Viewer, fight: Fight, result: RoundResult) -> str:
    drawing = sights.after(viewer, fight, result)
    context = {"board": drawing and draw(drawing, f"board-{result.id}"), "result": result, "fight": fight}
    return render_to_string("board/result.html", context) if drawing else ""


def lies_under_a_board(viewer: Viewer, picture: Picture) -> bool:
    return Backdrop.objects.filter(picture=picture, encounter__in=visible_encounters(viewer)).exists()


board_drawers[FIGHT] = draw_fight
extensions.picture_grounds.append(lies_under_a_board)
