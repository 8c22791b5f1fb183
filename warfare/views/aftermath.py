from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _

from warfare.access.battles import open_battle
from warfare.actions import settling
from warfare.aftermath import open_aftermath
from warfare.display.aftermath import headlines_for, proclamation, shares_for, tells_of_amending
from warfare.forms.aftermath import AmendmentsForm
from warfare.views.asking import ask, confirm
from web.pages import page, posted
from web.refusals import Refusal


def aftermath(request: HttpRequest, encounter_id: str) -> HttpResponse:
    (viewer, reckoning), refused, story = open_aftermath(request, encounter_id), None, request.POST.get("body")
    encounter = reckoning.fight.encounter
    if request.method == "POST":
        try:
            if (intent := request.POST.get("intent")) in ("keep", "leave"):
                takes_forts = not request.POST.get("raze")
                settling.choose_spoils(viewer, encounter, keeps_domain=intent == "keep", takes_forts=takes_forts)
            else:
                settling.apply_aftermath(viewer, encounter, request.POST.get("digest", ""), story or "")
            return redirect("aftermath", encounter_id)
        except Refusal as refusal:
            refused = refusal
    prize, winner = reckoning.prize, reckoning.armies.get(reckoning.winner)
    context = {
        "viewer": viewer,
        "title": _("Aftermath"),
        "encounter": encounter,
        "settled": reckoning.battle.settled,
        "winner": winner.house if winner else None,
        "headlines": headlines_for(viewer, reckoning),
        "amended": tells_of_amending(viewer, reckoning),
        "shares": shares_for(viewer, reckoning),
        "prize": prize.name if prize else "",
        "awaits_choice": reckoning.awaits_choice,
        "refusal": refused,
        "partials": "aftermath",
    }
    if prize and settling.may_choose(viewer, reckoning):
        fortified = any(fort.domain == prize.id for house in reckoning.houses.values() for fort in house.forts)
        context |= {"terms": reckoning.terms, "fortified": fortified}
        if viewer.is_gm and reckoning.choosing_player and winner and winner.house.holder:
            context["chooser"] = winner.house.holder.name
    if viewer.is_gm and not reckoning.settlement:
        context |= {"digest": settling.digest_of(reckoning), "draft": story or proclamation(reckoning)}
    return page(request, "warfare/aftermath.html", context, 400 if refused else 200)


def amend(request: HttpRequest, encounter_id: str) -> HttpResponse:
    open_battle(request, encounter_id)[0].require_gm()
    viewer, reckoning = open_aftermath(request, encounter_id)
    form = AmendmentsForm(posted(request), reckoning)
    return ask(
        request,
        viewer,
        form,
        lambda data: settling.amend_aftermath(viewer, reckoning.fight.encounter, form.amendments()),
        reverse("aftermath", args=[encounter_id]),
        template="warfare/amend.html",
        title=_("Amend the aftermath"),
        lead=_(
            "What you leave blank follows the rules and the dice. Lost units cost their Power on top of these figures."
        ),
    )


def undo(request: HttpRequest, encounter_id: str) -> HttpResponse:
    viewer, fight, _battle = open_battle(request, encounter_id)
    viewer.require_gm()
    act, back = partial(settling.undo_aftermath, viewer, fight.encounter), reverse("aftermath", args=[encounter_id])
    lead = _("Both houses and the sheets of the fallen go back to how they were. The dice stay the same.")
    return confirm(request, viewer, act, back, title=_("Undo the aftermath?"), lead=lead, button=_("Undo"))


urlpatterns = [
    path("fights/<encounter_id>/aftermath/", aftermath, name="aftermath"),
    path("fights/<encounter_id>/aftermath/amend/", amend, name="amend-aftermath"),
    path("fights/<encounter_id>/aftermath/undo/", undo, name="undo-aftermath"),
]
