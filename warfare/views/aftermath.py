from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _

from accounts.pages import confirmed, form_page, page, posted
from accounts.refusals import Refusal
from campaigns.access.viewers import Viewer
from combat.access.encounters import tells_of_amendments
from warfare.access.battles import open_battle
from warfare.actions import settling
from warfare.display.aftermath import headlines, proclamation, shares_for, verdict
from warfare.forms.aftermath import AmendmentsForm
from warfare.reckoning import Reckoning


def _open(request: HttpRequest, encounter_id: str) -> tuple[Viewer, Reckoning]:
    viewer, fight, battle = open_battle(request, encounter_id)
    if fight.encounter.running:
        raise Refusal(_("The battle is not over yet."))
    return viewer, Reckoning(battle, fight)


def aftermath(request: HttpRequest, encounter_id: str) -> HttpResponse:
    (viewer, reckoning), refused, story = _open(request, encounter_id), None, request.POST.get("body")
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
    told, prize = viewer.is_gm or reckoning.battle.settled, reckoning.prize
    winner = reckoning.armies.get(reckoning.aftermath.winner)
    context = {
        "viewer": viewer,
        "title": _("Aftermath"),
        "encounter": encounter,
        "settled": reckoning.battle.settled,
        "winner": winner.house if winner else None,
        "headlines": headlines(reckoning) if told else [verdict(reckoning)],
        "amended": told and tells_of_amendments(viewer) and reckoning.amended,
        "shares": shares_for(viewer, reckoning),
        "prize": prize.name if prize else "",
        "awaits_choice": reckoning.awaits_choice,
        "refusal": refused,
        "partials": "aftermath",
    }
    if prize and settling.may_choose(viewer, reckoning):
        fortified = any(fort.domain == prize.id for house in reckoning.houses.values() for fort in house.forts)
        context |= {"terms": reckoning.terms, "fortified": fortified}
    if viewer.is_gm and not reckoning.settlement:
        context |= {"digest": settling.digest_of(reckoning), "draft": story or proclamation(reckoning)}
    return page(request, "warfare/aftermath.html", context, 400 if refused else 200)


def amend(request: HttpRequest, encounter_id: str) -> HttpResponse:
    open_battle(request, encounter_id)[0].require_gm()
    viewer, reckoning = _open(request, encounter_id)
    form, back = AmendmentsForm(posted(request), reckoning), reverse("aftermath", args=[encounter_id])

    def save(data: Any) -> str:
        settling.amend_aftermath(viewer, reckoning.fight.encounter, form.amendments())
        return back

    lead = _(
        "What you leave blank follows the rules and the dice. Lost units cost their Power on top of these figures."
    )
    title = _("Amend the aftermath")
    return form_page(
        request, form, save, template="warfare/amend.html", viewer=viewer, title=title, lead=lead, back=back
    )


def undo(request: HttpRequest, encounter_id: str) -> HttpResponse:
    viewer, fight, _battle = open_battle(request, encounter_id)
    viewer.require_gm()
    back = reverse("aftermath", args=[encounter_id])

    def act() -> str:
        settling.undo_aftermath(viewer, fight.encounter)
        return back

    lead = _("Both houses and the sheets of the fallen go back to how they were. The dice stay the same.")
    return confirmed(
        request, act, viewer=viewer, title=_("Undo the aftermath?"), lead=lead, button=_("Undo"), back=back
    )


urlpatterns = [
    path("fights/<encounter_id>/aftermath/", aftermath, name="aftermath"),
    path("fights/<encounter_id>/aftermath/amend/", amend, name="amend-aftermath"),
    path("fights/<encounter_id>/aftermath/undo/", undo, name="undo-aftermath"),
]
