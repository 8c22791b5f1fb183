"""Pages for reading, editing and approving a sheet, for its history, and for awards."""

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
from campaigns.core.described.forms import read_values
from campaigns.core.forms import personas_field
from campaigns.core.viewers import Viewer, gm_viewer
from characters.access.sheets import may_change, open_own_sheet, open_sheet, sheets_in_play, values_at, values_of
from characters.actions import approval
from characters.actions.editing import StaleSheet, review_edit, save_sheet
from characters.display import cards_to_edit, sheet_context
from characters.models import Sheet
from engine.fields import Field
from engine.values import Values
from web.pages import form_page, page, posted, whole_number
from web.refusals import Refusal, reasons_by_field


def sheet(request: HttpRequest, persona_id: str) -> HttpResponse:
    """Render the sheet alone, for htmx to refresh. A browser is sent to the character's page."""
    viewer, sheet = open_sheet(request, persona_id)
    if not request.headers.get("HX-Target"):
        return redirect(sheet.persona)
    return render(request, "characters/sheet.html", sheet_context(viewer, sheet))


def edit_sheet(request: HttpRequest, persona_id: str) -> HttpResponse:
    """Show the sheet's form, and save it. A post from htmx only redraws the summary."""
    viewer, sheet = open_own_sheet(request, persona_id)
    viewer.require_play()

    def editable(field: Field) -> bool:
        return may_change(viewer, sheet, field)

    rules, version = viewer.campaign.rules.sheets, whole_number(request.POST.get("version"), sheet.version)
    base = values_at(viewer.campaign, sheet, version)
    sent = read_values(rules.fields(), request.POST, editable=editable, originals=base)
    errors: dict[str, list[str]] = {}
    if request.method == "POST" and not request.headers.get("HX-Target"):
        try:
            _save(request, viewer, sheet, sent, version)
            return redirect(sheet.persona)
        except Refusal as refusal:
            errors = refusal.reasons
            if isinstance(refusal, StaleSheet):
                errors = {key: [*said, _("Save again to replace it with yours.")] for key, said in errors.items()}
    # The form that comes back stands on the sheet as it is now, with this person's changes on top.
    sheet = open_own_sheet(request, persona_id)[1]
    edit = review_edit(viewer, sheet, sent, version)
    current = values_of(viewer.campaign, sheet)
    problems = (reasons_by_field(edit.review.problems) if sheet.persona.player_id else {}) | errors
    # In play, what a GM comes for is what they alone keep: life, wounds, experience.
    groups = sorted(
        rules.groups(), key=lambda group: not (sheet.in_play and all(f.editor == "gm" for f in group.fields))
    )
    context = {
        "viewer": viewer,
        "sheet": sheet,
        "review": edit.review,
        "problems": problems,
        "first_to_fix": next((field.key for field in rules.fields() if field.key in problems), ""),
        "general_errors": problems.get("", ()),
        "refused": bool(errors),
        "reason": request.POST.get("reason", ""),
        "cards": cards_to_edit(groups, edit.merged, problems, editable, current),
        "partials": "sheet-summary",
    }
    return page(request, "characters/edit_sheet.html", context, status=400 if errors else 200)


def _save(request: HttpRequest, viewer: Viewer, sheet: Sheet, sent: Values, version: int) -> None:
    """Save the form and, if asked, send the sheet to the GM. A GM's own is approved at once."""
    reason = request.POST.get("reason", "").replace("\x00", "")[:2000]
    saved = save_sheet(viewer, sheet.persona, sent, version, reason)
    if request.POST.get("intent") == "submit":
        if viewer.is_gm:
            saved = approval.approve_sheet(viewer, sheet.persona)
        else:
            saved = approval.submit_sheet(viewer, sheet.persona)
    sent_to_gm = saved.awaits_gm and not viewer.is_gm
    messages.success(request, _("Sent to the GM for approval.") if sent_to_gm else _("Saved."))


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


urlpatterns = [
    path("characters/<persona_id>/sheet/", sheet, name="sheet"),
    path("characters/<persona_id>/sheet/edit/", edit_sheet, name="edit-sheet"),
    path("characters/<persona_id>/sheet/decide/", decide, name="decide-sheet"),
    path("characters/<persona_id>/sheet/history/", history, name="sheet-history"),
    path("campaigns/<campaign_id>/award/", award, name="award"),
]
