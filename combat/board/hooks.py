"""How a fight's board is drawn, and who may see the picture under it."""

from campaigns import extensions
from campaigns.core.viewers import Viewer
from campaigns.models import Picture
from combat.access.encounters import visible_encounters
from combat.board.fights import draw_fight
from combat.extensions import board_drawers
from combat.models.board import Backdrop
from engine.contract.system import FIGHT


def lies_under_a_board(viewer: Viewer, picture: Picture) -> bool:
    return Backdrop.objects.filter(picture=picture, encounter__in=visible_encounters(viewer)).exists()


board_drawers[FIGHT] = draw_fight
extensions.picture_grounds.append(lies_under_a_board)
