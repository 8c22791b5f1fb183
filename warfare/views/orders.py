"""Where a leader deploys, parleys and gives orders. Combat's declare route leads here for a battle."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from campaigns.core.access.scenes import can_read
from campaigns.core.described.forms import controls
from campaigns.core.viewers import Viewer
from combat.access.encounters import speaks_for
from combat.actions.declaring import declare, own_story
from combat.fight import Fight
from engine.rounds.inputs import SOMETHING_ELSE
from engine.rounds.state import Piece
from engine.systems.d6 import war
from warfare.access.battles import armies_of
from warfare.display.battles import offers_in_words, steps
from warfare.display.orders import table_context
from warfare.forms.orders import OrderSheet
from web.pages import page, posted, whole_number
from web.refusals import Refusal, reasons_by_field


def give_orders(request: HttpRequest, viewer: Viewer, fight: Fight, leader: Piece) -> HttpResponse:
    sheet, told = OrderSheet(fight, leader, posted(request)), own_story(viewer, fight, leader)
    story, problems, refused = request.POST.get("body", told.body if told else ""), sheet.problems(), False
    errors = reasons_by_field(problems)
    if request.POST.get("intent") == "declare":
        try:
            number = whole_number(request.POST.get("round"), fight.round.number)
            declare(viewer, fight.encounter, leader.id, sheet.orders, story, number)
            messages.success(request, _("%(name)s's orders are sealed.") % {"name": leader.name})
            return redirect(fight.encounter)
        except Refusal as refusal:
            errors, refused = refusal.reasons, True
    battle = fight.encounter.battle
    context = {
        "viewer": viewer,
        "title": leader.name,
        "fight": fight,
        "encounter": fight.encounter,
        "piece": leader,
        "house": armies_of(battle)[leader.side].house,
        "phase": sheet.state.phase,
        "steps": steps(fight),
        "refused": refused,
        "legal_orders": None if problems else sheet.orders,
        "general_errors": [r for key, said in errors.items() if "." not in key and key != "body" for r in said],
        "story": story,
        "story_errors": errors.get("body", ()),
        "tells_story": speaks_for(viewer, fight, leader),
        "partials": "orders",
    }
    if sheet.state.phase != war.PARLEY:
        return page(
            request, "warfare/orders.html", context | table_context(viewer, sheet, errors), 400 if refused else 200
        )
    order, own = sheet.orders[0], {key.removeprefix("0."): said for key, said in errors.items()}
    answers = (action for action in sheet.slots[0].actions if action.key != SOMETHING_ELSE)
    context |= {
        "offers": offers_in_words(sheet.rules, sheet.state),
        "tent": battle.parley if battle.parley and can_read(viewer, battle.parley) else None,
        "answers": [(action, controls(action.fields, order.parameters, own, "0.")) for action in answers],
        "chosen": order.action,
        "offered_by_them": any(offer.side != leader.side for offer in war.offers(sheet.state)),
        "answer_errors": own.get("action", ()),
        "partials": "",
    }
    return page(request, "warfare/parley.html", context, 400 if refused else 200)
