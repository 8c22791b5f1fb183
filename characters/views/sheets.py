"""Pages for reading and approving a sheet, for its history, and for awards."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.core.described.display import change_lines
from campaigns.core.forms import personas_field
from campaigns.core.viewers import gm_viewer
from characters.access.sheets import amount_awarded, award_at, open_own_sheet, open_sheet, sheets_in_play
from characters.actions import approval
from characters.display import sheet_context
from web.pages import confirm_page, form_page, posted, whole_number


def sheet(request: HttpRequest, persona_id: str) -> HttpResponse:
    """Render the sheet alone, for htmx to refresh. A browser is sent to the character's page."""
    viewer, sheet = open_sheet(request, persona_id)
    if not request.headers.get("HX-Target"):
        return redirect(sheet.persona)
    return render(request, "characters/sheet.html", sheet_context(viewer, sheet))


@require_POST
def decide(request: HttpRequest, persona_id: str) -> HttpResponse:
    """Submit, approve, return or withdraw, according to the button that was pressed."""
    viewer, sheet = open_own_sheet(request, persona_id)
    match request.POST.get("intent"):
        case "submit":
            approval.submit_sheet(viewer, sheet.persona)
        case "approve":
            approval.approve_sheet(viewer, sheet.persona, whole_number(request.POST.get("version"), sheet.version))
        case "return":
            approval.return_sheet(viewer, sheet.persona, request.POST.get("comment", "").replace("\x00", "")[:2000])
        case "withdraw":
            approval.withdraw_proposal(viewer, sheet.persona)
    return redirect(sheet.persona)


def history(request: HttpRequest, persona_id: str) -> HttpResponse:
    viewer, sheet = open_own_sheet(request, persona_id)
    fields = viewer.campaign.rules.sheets.fields()
    changes = Paginator(sheet.changes.select_related("by"), 50).get_page(request.GET.get("page"))
    entries = [(change, change_lines(fields, change.differences)) for change in changes]
    return render(
        request, "characters/history.html", {"viewer": viewer, "sheet": sheet, "entries": entries, "changes": changes}
    )


def award(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Show the GM's form for awarding experience to the players' characters."""
    viewer = gm_viewer(request, campaign_id)
    rules, title = viewer.campaign.rules.sheets, _("Award experience")
    if (awarded := rules.field(rules.award_field)) is None:
        raise Http404
    personas = {sheet.persona.id: sheet.persona for sheet in sheets_in_play(viewer) if sheet.persona.player_id}
    if not personas:
        return render(request, "characters/nobody_to_award.html", {"viewer": viewer, "title": title})
    form = forms.Form(posted(request))
    form.fields["personas"] = personas_field(_("To"), personas.values(), initial=list(personas))
    form.fields["personas"].required = True
    form.fields["amount"] = forms.IntegerField(
        label=awarded.label.say(get_language()),
        initial=rules.usual_award,
        help_text=_("For each of them. Players spend it by editing their sheets."),
    )
    form.fields["reason"] = forms.CharField(label=_("Reason"), required=False, max_length=200)
    back = reverse("cast", args=[campaign_id])

    def give(data: Mapping[str, Any]) -> str:
        approval.award(viewer, [personas[each] for each in data["personas"]], data["amount"], data["reason"])
        names = ", ".join(personas[each].name for each in data["personas"])
        messages.success(request, _("Awarded to %(names)s.") % {"names": names})
        return back

    return form_page(request, form, give, viewer=viewer, title=title, button=_("Give"), back=back)


def take_back_award(request: HttpRequest, persona_id: str, version: int) -> HttpResponse:
    """Ask the GM before reversing an award."""
    viewer, sheet = open_own_sheet(request, persona_id)
    viewer.require_gm()
    amount = amount_awarded(viewer.campaign, award_at(sheet, version))
    back = reverse("sheet-history", args=[persona_id])

    def take_back() -> str:
        approval.take_back_award(viewer, sheet.persona, version)
        return back

    lead = _("%(name)s loses this award of %(amount)d, and their player is told.")
    return confirm_page(
        request,
        take_back,
        viewer=viewer,
        title=_("Take back an award"),
        lead=lead % {"name": sheet.persona.name, "amount": amount},
        button=_("Take the award back"),
        back=back,
    )


urlpatterns = [
    path("characters/<persona_id>/sheet/", sheet, name="sheet"),
    path("characters/<persona_id>/sheet/decide/", decide, name="decide-sheet"),
    path("characters/<persona_id>/sheet/history/", history, name="sheet-history"),
    path("campaigns/<campaign_id>/award/", award, name="award"),
    path("characters/<persona_id>/sheet/awards/<int:version>/take-back/", take_back_award, name="take-back-award"),
]
