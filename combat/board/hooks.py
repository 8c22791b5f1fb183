"""How a fight's board is drawn, and who may see the picture under it."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from campaigns import extensions
from campaigns.core.viewers import Viewer
from campaigns.models import Picture
from combat.access.encounters import visible_encounters
from combat.board.fights import draw_fight
from combat.extensions import board_drawers
from combat.models.board import Backdrop
from engine.contract.system import FIGHT
from web.extensions import fills


@fills("head", 20)
def board_files(request: HttpRequest) -> str:
    """On every page, since a board can arrive in a live block or under a post."""
    return render_to_string("board/head.html") if request.user.is_authenticated else ""


def lies_under_a_board(viewer: Viewer, picture: Picture) -> bool:
    return Backdrop.objects.filter(picture=picture, encounter__in=visible_encounters(viewer)).exists()


board_drawers[FIGHT] = draw_fight
extensions.picture_grounds.append(lies_under_a_board)
