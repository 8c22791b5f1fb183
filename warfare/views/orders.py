"""Where a leader deploys, parleys and gives orders. Combat's declare route leads here for a battle."""

from collections.abc import Mapping, Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from campaigns.core.access.scenes import can_read
from campaigns.core.described.forms import controls
from campaigns.core.viewers import Viewer
from combat.fight import Fight
from combat.views.declaring import DeclarationFlow
from engine.rounds.inputs import SOMETHING_ELSE
from engine.rounds.state import Piece
from engine.systems.d6 import war
from warfare.access.battles import armies_of
from warfare.display.battles import offers_in_words, steps
from warfare.display.orders import table_context
from warfare.forms.orders import OrderSheet
from web.pages import posted


def give_orders(request: HttpRequest, viewer: Viewer, fight: Fight, leader: Piece) -> HttpResponse:
    sheet = OrderSheet(fight, leader, posted(request))
    flow = DeclarationFlow(request, viewer, fight, leader, sheet.orders, plan=sheet.plan)
    if flow.submit():
        messages.success(request, _("%(name)s's orders are sealed.") % {"name": leader.name})
        return redirect(fight.encounter)
    context = {
        "title": leader.name,
        "house": armies_of(fight.encounter.battle)[leader.side].house,
        "phase": sheet.state.phase,
        "steps": steps(fight),
    }
    if sheet.state.phase == war.PARLEY:
        return flow.show("warfare/parley.html", context | _parley_context(viewer, sheet, flow.errors))
    return flow.show("warfare/orders.html", context | table_context(viewer, sheet, flow.errors))


def _parley_context(viewer: Viewer, sheet: OrderSheet, errors: Mapping[str, Sequence[str]]) -> dict[str, object]:
    """A parley has one slot, whose actions are the answers that a commander can give."""
    order, tent = sheet.orders[0], sheet.fight.encounter.battle.parley
    slot_errors = {key.removeprefix("0."): reasons for key, reasons in errors.items()}
    answers = (action for action in sheet.slots[0].actions if action.key != SOMETHING_ELSE)
    return {
        "offers": offers_in_words(sheet.rules, sheet.state),
        "tent": tent if tent and can_read(viewer, tent) else None,
        "answers": [(action, controls(action.fields, order.parameters, slot_errors, "0.")) for action in answers],
        "chosen": order.action,
        "offered_by_them": any(offer.side != sheet.leader.side for offer in war.offers(sheet.state)),
        "answer_errors": slot_errors.get("action", ()),
        "partials": "",
    }
