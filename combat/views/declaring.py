"""Declaring actions, directing NPCs and answering a round's question."""

from collections.abc import Mapping

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.core.viewers import Viewer
from combat.access.encounters import commanded_piece, open_fight, speaks_for
from combat.actions import declaring
from combat.display.kinds import pages_of
from combat.display.roster import pieces_for
from combat.fight import Fight
from combat.forms import draw_orders, read_orders
from combat.plans import problems_of_plan
from engine.rounds.declaring import declaration_problems, known_to
from engine.rounds.inputs import Declaration
from engine.rounds.state import Piece
from engine.values import Values
from web.pages import go_back, page, whole_number
from web.refusals import Refusal, reasons_by_field

MAX_OPPONENTS_SHOWN = 12


class DeclarationFlow:
    """What every declare page does with a draft of orders: check it, declare it when asked, or show it again."""

    def __init__(
        self,
        request: HttpRequest,
        viewer: Viewer,
        fight: Fight,
        piece: Piece,
        orders: Declaration,
        *,
        plan: Values | None = None,
        show_problems: bool = True,
    ) -> None:
        self.request, self.viewer, self.fight, self.piece, self.orders = request, viewer, fight, piece, orders
        self.plan = plan or {}
        earlier_post = declaring.own_story(viewer, fight, piece)
        self.story = request.POST.get("body", earlier_post.body if earlier_post else "")
        self.problems = declaration_problems(fight.rules, fight.state, piece, orders)
        plan_problems = problems_of_plan(fight, piece, self.plan)
        self.errors = reasons_by_field([*self.problems, *plan_problems]) if show_problems else {}
        self.refused = False

    def submit(self) -> bool:
        """Declare the orders if the request asks for that, and say whether it was done. A refusal goes in `errors`."""
        if self.request.POST.get("intent") != "declare":
            return False
        number = whole_number(self.request.POST.get("round"), self.fight.round.number)
        try:
            declaring.declare(
                self.viewer, self.fight.encounter, self.piece.id, self.orders, self.story, number, self.plan
            )
        except Refusal as refusal:
            self.errors, self.refused = refusal.reasons, True
        return not self.refused

    def show(self, template: str, context: Mapping[str, object]) -> HttpResponse:
        """Render the page, with `context` laid over what every declare page is given."""
        # The errors of a slot have keys such as "0.target", and those of the plan such as "plan.ward".
        general = (reasons for key, reasons in self.errors.items() if "." not in key and key != "body")
        shared = {
            "viewer": self.viewer,
            "fight": self.fight,
            "encounter": self.fight.encounter,
            "piece": self.piece,
            "refused": self.refused,
            "legal_orders": None if self.problems else self.orders,
            "general_errors": [reason for reasons in general for reason in reasons],
            "story": self.story,
            "story_errors": self.errors.get("body", ()),
            "tells_story": speaks_for(self.viewer, self.fight, self.piece),
            "partials": "orders",
        }
        return page(self.request, template, {**shared, **context}, status=400 if self.refused else 200)


def declare(request: HttpRequest, encounter_id: str, piece_id: str) -> HttpResponse:
    """Show a piece's declare page. A kind of encounter that has its own pages draws it itself."""
    viewer, fight = open_fight(request, encounter_id)
    viewer.require_play()
    piece = commanded_piece(viewer, fight, piece_id)
    if piece.id not in fight.declarers:
        # A form left open, or a link in an email, can outlast the character's part in the fight.
        kept = {"viewer": viewer, "encounter": fight.encounter, "title": piece.name, "story": request.POST.get("body")}
        return page(request, "combat/cannot_declare.html", kept, status=400 if request.method == "POST" else 200)
    if kind := pages_of(fight):
        return kind.declare(request, viewer, fight, piece)
    return _declare_in_fight(request, viewer, fight, piece)


def _declare_in_fight(request: HttpRequest, viewer: Viewer, fight: Fight, piece: Piece) -> HttpResponse:
    orders = _draft_orders(request, viewer, fight, piece)
    flow = DeclarationFlow(request, viewer, fight, piece, orders, show_problems=request.method == "POST")
    if flow.submit():
        messages.success(request, _("%(name)s's action is declared.") % {"name": piece.name})
        return redirect(fight.encounter if viewer.is_gm else f"{fight.encounter.scene.get_absolute_url()}#panels")
    known = known_to(fight.rules, fight.state, piece)
    pieces = pieces_for(viewer, fight, with_orders=False)
    context = {
        "own": next(each for each in pieces if each.id == piece.id),
        "opponents": [each for each in pieces if each.side != piece.side and each.active][:MAX_OPPONENTS_SHOWN],
        "orders": orders,
        "slots": draw_orders(fight.offer(piece), orders, flow.errors, fight.rules.fine_print),
        "remarks": () if flow.problems else list(fight.rules.remarks(known, piece, orders)),
    }
    return flow.show("combat/declare.html", context)


def _draft_orders(request: HttpRequest, viewer: Viewer, fight: Fight, piece: Piece) -> Declaration:
    """Return the orders that were sent, or else those that the form should start with."""
    current, declared = fight.orders_of(piece), piece.id in fight.declarations
    if request.method == "POST":
        return read_orders(fight.offer(piece), request.POST, suggested=() if declared else current)
    if viewer.is_gm or declared or any(order.parameters for order in current):
        return current
    # A player who comes to declare means to do something, so a standing order to wait is a poor start.
    return ()


@require_POST
def direct_npcs(request: HttpRequest, encounter_id: str) -> HttpResponse:
    viewer, fight = open_fight(request, encounter_id)
    action, target, side = (request.POST.get(name, "") for name in ("action", "target", "side"))
    if unable := declaring.direct_npcs(viewer, fight.encounter, action, target, side):
        messages.warning(
            request, _("These cannot do that, and keep their actions: %(names)s.") % {"names": ", ".join(unable)}
        )
    return redirect(fight.encounter)


@require_POST
def answer(request: HttpRequest, encounter_id: str) -> HttpResponse:
    viewer, fight = open_fight(request, encounter_id)
    declaring.answer(viewer, fight.encounter, request.POST.get("question", ""), request.POST.get("choice", ""))
    return go_back(request)


urlpatterns = [
    path("fights/<encounter_id>/declare/<piece_id>/", declare, name="declare"),
    path("fights/<encounter_id>/npcs/", direct_npcs, name="direct-npcs"),
    path("fights/<encounter_id>/answer/", answer, name="answer-question"),
]
