"""The library's page, and the pages for reading, writing and deleting a handout."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer, campaign_viewer, gm_viewer
from campaigns.library.access import has_notebook, open_handout
from campaigns.library.actions import delete_handout, save_handout
from campaigns.library.display import audience_of, handouts_and_lore, text_for
from campaigns.library.forms import HandoutForm
from campaigns.models.handouts import Handout
from campaigns.posts.actions.pictures import upload_picture
from web.pages import confirm_page, form_page, page, posted


def library(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = campaign_viewer(request, campaign_id)
    handouts, lore = handouts_and_lore(viewer)
    context = {"viewer": viewer, "handouts": handouts, "lore": lore, "personal": has_notebook(viewer)}
    return page(request, "library/handouts.html", context | {"partials": "handouts"})


def read(request: HttpRequest, handout_id: str) -> HttpResponse:
    viewer, handout = open_handout(request, handout_id)
    shown = {"text": text_for(viewer, handout), "audience": audience_of(viewer, handout)}
    return page(request, "library/handout.html", {"viewer": viewer, "handout": handout, **shown})


def new(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return _editor(request, gm_viewer(request, campaign_id), handout=None)


def edit(request: HttpRequest, handout_id: str) -> HttpResponse:
    viewer, handout = open_handout(request, handout_id)
    viewer.require_gm()
    return _editor(request, viewer, handout)


def _editor(request: HttpRequest, viewer: Viewer, handout: Handout | None) -> HttpResponse:
    form = HandoutForm(viewer, posted(request), handout)

    def save(data: dict[str, Any]) -> Handout:
        contents = form.contents()
        if file := request.FILES.get("picture"):
            address = upload_picture(viewer, file).get_absolute_url()
            contents = replace(contents, body=f"{contents.body}\n\n![]({address})")
        return save_handout(viewer, contents, handout)

    title = handout.title if handout else _("New handout or lore page")
    return form_page(
        request, form, save, template="library/edit_handout.html", viewer=viewer, handout=handout, title=title
    )


def delete(request: HttpRequest, handout_id: str) -> HttpResponse:
    viewer, handout = open_handout(request, handout_id)
    viewer.require_gm()

    def act() -> str:
        delete_handout(viewer, handout)
        return reverse("handouts", args=[viewer.campaign.id])

    words = {"title": _("Delete this page?"), "lead": handout.title, "button": _("Delete")}
    return confirm_page(request, act, viewer=viewer, back=handout.get_absolute_url(), **words)


urlpatterns = [
    path("campaigns/<campaign_id>/handouts/", library, name="handouts"),
    path("campaigns/<campaign_id>/handouts/new/", new, name="new-handout"),
    path("handouts/<handout_id>/", read, name="handout"),
    path("handouts/<handout_id>/edit/", edit, name="edit-handout"),
    path("handouts/<handout_id>/delete/", delete, name="delete-handout"),
]
