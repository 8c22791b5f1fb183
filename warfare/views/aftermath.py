"""A finished battle's aftermath: reading it, choosing the spoils, amending, applying and undoing it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer
from combat.models import Encounter
from warfare.access.battles import open_battle
from warfare.actions import settling
from warfare.aftermath import PendingAftermath, open_aftermath
from warfare.display.aftermath import headlines_for, proclamation, shares_for, tells_of_amending
from warfare.forms.aftermath import AmendmentsForm
from web.pages import confirm_page, form_page, page, posted
from web.refusals import Refusal


def aftermath(request: HttpRequest, encounter_id: str) -> HttpResponse:
    viewer, pending = open_aftermath(request, encounter_id)
    encounter, refused = pending.fight.encounter, None
    if request.method == "POST":
        try:
            _choose_or_apply(request, viewer, encounter)
            return redirect("aftermath", encounter_id)
        except Refusal as refusal:
            refused = refusal
    prize, winner = pending.prize, pending.armies.get(pending.winner)
    context = {
        "viewer": viewer,
        "title": _("Aftermath"),
        "encounter": encounter,
        "settled": pending.battle.settled,
        "winner": winner.house if winner else None,
        "headlines": headlines_for(viewer, pending),
        "amended": tells_of_amending(viewer, pending),
        "shares": shares_for(viewer, pending),
        "prize": prize.name if prize else "",
        "awaits_choice": pending.awaits_choice,
        "refusal": refused,
        "partials": "aftermath",
    }
    context |= _choice_context(viewer, pending)
    if viewer.is_gm and not pending.settlement:
        context |= {"digest": settling.digest_of(pending), "draft": request.POST.get("body") or proclamation(pending)}
    return page(request, "warfare/aftermath.html", context, status=400 if refused else 200)


def _choose_or_apply(request: HttpRequest, viewer: Viewer, encounter: Encounter) -> None:
    intent = request.POST.get("intent")
    if intent in ("keep", "leave"):
        settling.choose_spoils(
            viewer, encounter, keeps_domain=intent == "keep", takes_forts=not request.POST.get("raze")
        )
    else:
        settling.apply_aftermath(viewer, encounter, request.POST.get("digest", ""), request.POST.get("body", ""))


def _choice_context(viewer: Viewer, pending: PendingAftermath) -> dict[str, object]:
    """What the form for choosing the spoils needs. It is empty if the choice is not the viewer's to make."""
    prize = pending.prize
    if prize is None or not settling.may_choose(viewer, pending):
        return {}
    fortified = any(fort.domain == prize.id for house in pending.houses.values() for fort in house.forts)
    context: dict[str, object] = {"terms": pending.terms, "fortified": fortified}
    if viewer.is_gm and pending.choosing_player and (holder := pending.armies[pending.winner].house.holder):
        context["chooser"] = holder.name
    return context


def amend(request: HttpRequest, encounter_id: str) -> HttpResponse:
    # A player gets a 404 here, and not the refusal that the battle is still running.
    viewer, _fight, _battle = open_battle(request, encounter_id)
    viewer.require_gm()
    viewer, pending = open_aftermath(request, encounter_id)
    form, back = AmendmentsForm(posted(request), pending), reverse("aftermath", args=[encounter_id])

    def save(data: dict[str, Any]) -> str:
        settling.amend_aftermath(viewer, pending.fight.encounter, form.amendments())
        return back

    return form_page(
        request,
        form,
        save,
        viewer=viewer,
        back=back,
        template="warfare/amend.html",
        title=_("Amend the aftermath"),
        lead=_(
            "What you leave blank follows the rules and the dice. Lost units cost their Power on top of these figures."
        ),
    )


def undo(request: HttpRequest, encounter_id: str) -> HttpResponse:
    viewer, fight, _battle = open_battle(request, encounter_id)
    viewer.require_gm()
    back = reverse("aftermath", args=[encounter_id])

    def act() -> str:
        settling.undo_aftermath(viewer, fight.encounter)
        return back

    lead = _("Both houses and the sheets of the fallen go back to how they were. The dice stay the same.")
    return confirm_page(
        request, act, viewer=viewer, back=back, title=_("Undo the aftermath?"), lead=lead, button=_("Undo")
    )


urlpatterns = [
    path("fights/<encounter_id>/aftermath/", aftermath, name="aftermath"),
    path("fights/<encounter_id>/aftermath/amend/", amend, name="amend-aftermath"),
    path("fights/<encounter_id>/aftermath/undo/", undo, name="undo-aftermath"),
]
