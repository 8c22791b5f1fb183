"""A fight's board: its size, its picture, and where the pieces stand."""

from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers as s
from rest_framework.request import Request

from campaigns.members.api.personas import Upload
from combat.access.encounters import open_fight, open_fight_as_gm
from combat.board import actions
from engine import board as engine
from web.api.base import Reply, Sent, Shape, fields_of
from web.api.routes import Routes
from web.refusals import Refusal

api = Routes()


class BoardSize(Shape):
    width = s.IntegerField(min_value=1, max_value=engine.MAX_SIDE)
    height = s.IntegerField(min_value=1, max_value=engine.MAX_SIDE)
    metres = s.IntegerField(min_value=1, max_value=100, help_text="To a square.")


class Board(BoardSize):
    terrain = s.DictField(child=s.CharField(), help_text="By `column,row`. Each piece's square is in its encounter.")
    picture = s.CharField(allow_null=True, help_text="The address of the picture that is stretched under the grid.")


class Arrangement(Shape):
    size = BoardSize(required=False)
    places = s.DictField(child=s.CharField(allow_null=True), default=dict, help_text="`column,row` or null, by piece.")
    round = s.IntegerField(required=False, min_value=0, help_text="Refused unless this is the open round.")


@api("GET encounters/<encounter_id>/board/", gives=Board)
def board(request: Request, encounter_id: str) -> Reply:
    fight = open_fight(request, encounter_id)[1]
    found = fight.stored.board
    if found is None:
        raise Http404
    picture = fight.backdrop and fight.backdrop.get_absolute_url()
    return fields_of(found, "width", "height", "metres", "terrain") | {"picture": picture}


@api("POST encounters/<encounter_id>/board/", takes=Arrangement, gives=Board)
def arrange_board(request: Request, encounter_id: str, sent: Sent) -> Reply:
    """Add or resize a fight's board, and place pieces on it."""
    viewer, fight = open_fight_as_gm(request, encounter_id)
    places = {piece: engine.Square.read(square or "") for piece, square in sent["places"].items()}
    if any(square and not places[piece] for piece, square in sent["places"].items()):
        raise Refusal(_("A square is written as column,row."), "places")
    size = engine.Board(**sent["size"]) if "size" in sent else None
    actions.arrange(viewer, fight.encounter, size, places, sent.get("round"))
    return board(request, encounter_id)


@api("DELETE encounters/<encounter_id>/board/")
def remove_board(request: Request, encounter_id: str) -> None:
    viewer, fight = open_fight_as_gm(request, encounter_id)
    actions.remove_board(viewer, fight.encounter)


@api("POST encounters/<encounter_id>/board/picture/", takes=Upload, gives=Board, upload=True)
def board_picture(request: Request, encounter_id: str, sent: Sent) -> Reply:
    """Everyone who sees the fight sees all of it."""
    viewer, fight = open_fight_as_gm(request, encounter_id)
    actions.set_backdrop(viewer, fight.encounter, sent["picture"])
    return board(request, encounter_id)


@api("DELETE encounters/<encounter_id>/board/picture/")
def remove_board_picture(request: Request, encounter_id: str) -> None:
    viewer, fight = open_fight_as_gm(request, encounter_id)
    actions.set_backdrop(viewer, fight.encounter, None)


urlpatterns = api.patterns()
