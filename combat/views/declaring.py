from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from combat.access.encounters import commanded_piece, open_fight, speaks_for
from combat.actions import declaring
from combat.display.kinds import pages_of
from combat.display.roster import pieces_for
from combat.forms import draw_orders, read_orders
from engine.rounds.declaring import declaration_problems, known_to
from web.pages import go_back, page, whole_number
from web.refusals import Refusal, reasons_by_field


def declare(request: HttpRequest, encounter_id: str, piece_id: str) -> HttpResponse:
    viewer, fight = open_fight(request, encounter_id)
    viewer.require_play()
    piece = commanded_piece(viewer, fight, piece_id)
    if piece.id not in fight.declarers:
        # A form left open, or a link in an email, can outlast the character's part in the fight.
        kept = {"viewer": viewer, "encounter": fight.encounter, "title": piece.name, "story": request.POST.get("body")}
        return page(request, "combat/cannot_declare.html", kept, 400 if request.method == "POST" else 200)
    if kind := pages_of(fight):
        return kind.declare(request, viewer, fight, piece)
    slots, sending = fight.offer(piece), request.method == "POST"
    orders = fight.orders_of(piece)
    if sending:
        orders = read_orders(slots, request.POST, () if piece.id in fight.declarations else orders)
    # A player who comes to declare means to do something, so a standing order to wait is a poor start.
    if not (sending or viewer.is_gm or piece.id in fight.declarations or any(order.parameters for order in orders)):
        orders = ()
    told = declaring.own_story(viewer, fight, piece)
    story = request.POST.get("body", told.body if told else "")
    problems = declaration_problems(fight.rules, fight.state, piece, orders)
    errors, refused = reasons_by_field(problems) if sending else {}, False
    if sending and request.POST.get("intent") == "declare":
        try:
            number = whole_number(request.POST.get("round"), fight.round.number)
            declaring.declare(viewer, fight.encounter, piece_id, orders, story, number)
            messages.success(request, _("%(name)s's action is declared.") % {"name": piece.name})
            return redirect(fight.encounter if viewer.is_gm else f"{fight.encounter.scene.get_absolute_url()}#panels")
        except Refusal as refusal:
            errors, refused = refusal.reasons, True
    known = known_to(fight.rules, fight.state, piece)
    pieces = pieces_for(viewer, fight, with_orders=False)
    context = {
        "viewer": viewer,
        "fight": fight,
        "encounter": fight.encounter,
        "piece": piece,
        "own": next(each for each in pieces if each.id == piece.id),
        "opponents": [each for each in pieces if each.side != piece.side and each.active][:12],
        "refused": refused,
        "orders": orders,
        "legal_orders": None if problems else orders,
        "slots": draw_orders(slots, orders, errors, fight.rules.fine_print),
        "remarks": () if problems else list(fight.rules.remarks(known, piece, orders)),
        "general_errors": [
            reason for key, said in errors.items() if "." not in key and key != "body" for reason in said
        ],
        "story": story,
        "story_errors": errors.get("body", ()),
        "tells_story": speaks_for(viewer, fight, piece),
        "partials": "orders",
    }
    return page(request, "combat/declare.html", context, 400 if refused else 200)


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
