"""Taking a campaign away, as a book or a zip, and bringing one in."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.users.access import signed_in
from campaigns.archive import claims
from campaigns.archive.book.xhtml import BookChoices
from campaigns.archive.claims import open_claims
from campaigns.archive.downloads import BINDINGS, book_download, export_download
from campaigns.archive.importing import Import
from campaigns.archive.sections import gets_whole_edition
from campaigns.core.viewers import campaign_viewer
from campaigns.members.actions.members import INVITED_BY
from web.pages import form_page, posted


class ImportForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("The exported campaign"),
        help_text=gettext_lazy("A zip of up to 500 MB. A long campaign can take a few minutes."),
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
    )


def downloads(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = campaign_viewer(request, campaign_id)
    return render(request, "archive/downloads.html", {"viewer": viewer, "whole": gets_whole_edition(viewer)})


@require_safe
def export(request: HttpRequest, campaign_id: str) -> HttpResponseBase:
    return export_download(request, campaign_viewer(request, campaign_id))


@require_safe
def book(request: HttpRequest, campaign_id: str) -> HttpResponseBase:
    viewer, binding = campaign_viewer(request, campaign_id), request.GET.get("binding", "epub")
    if binding not in BINDINGS:
        raise Http404
    options = BookChoices(notes="notes" in request.GET, dice="dice" in request.GET)
    return book_download(request, viewer, binding, options)


def import_campaign(request: HttpRequest) -> HttpResponse:
    def act(data: dict[str, Any]) -> str:
        campaign = Import(signed_in(request), data["file"]).run()
        said = _("The campaign has been imported, and you are its GM. Each player's link is below.")
        messages.success(request, said)
        return reverse("people", args=[campaign.id])

    return form_page(
        request,
        ImportForm(posted(request), request.FILES or None),
        act,
        template="archive/import.html",
        title=_("Import a campaign"),
        lead=_(
            "It arrives as a new, private campaign that you run, with a link for each player to claim their character."
        ),
        button=_("Import"),
        back=reverse("home"),
    )


@login_not_required
def claim(request: HttpRequest, token: str) -> HttpResponse:
    """Show a claim, or accept it. A visitor's session remembers the link, which lets them sign up."""
    if isinstance(request.user, User) and request.method == "POST":
        return redirect(claims.accept_claim(request.user, token, with_posts="with_posts" in request.POST).campaign)
    found = get_object_or_404(open_claims(), token=token)
    if not request.user.is_authenticated:
        request.session[INVITED_BY] = token
    return render(request, "archive/claim.html", {"claim": found})


@require_POST
def renew_claim(request: HttpRequest, campaign_id: str, persona_id: str) -> HttpResponse:
    claims.renew_claim(campaign_viewer(request, campaign_id), persona_id)
    return redirect("people", campaign_id)


urlpatterns = [
    path("import/", import_campaign, name="import-campaign"),
    path("claims/<token>/", claim, name="claim"),
    path("campaigns/<campaign_id>/claims/<persona_id>/renew/", renew_claim, name="renew-claim"),
    path("campaigns/<campaign_id>/downloads/", downloads, name="downloads"),
    path("campaigns/<campaign_id>/export/", export, name="export"),
    path("campaigns/<campaign_id>/book/", book, name="book"),
]
