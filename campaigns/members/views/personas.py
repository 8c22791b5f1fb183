"""The pages that list, show and edit personas."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.core.access.personas import controls, open_persona, visible_personas
from campaigns.core.viewers import campaign_viewer
from campaigns.members.actions.personas import create_persona, update_persona
from campaigns.members.forms import PersonaForm
from web.pages import form_page, page, posted


def cast(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = campaign_viewer(request, campaign_id)
    players = dict(viewer.campaign.memberships.values_list("user_id", "user__username"))
    known = [(persona, players.get(persona.player_id or "")) for persona in visible_personas(viewer)]
    groups = [
        (_("Player characters"), [(persona, player) for persona, player in known if player and not persona.retired]),
        (_("NPCs"), [(persona, player) for persona, player in known if not player and not persona.retired]),
        (_("Retired"), [(persona, player) for persona, player in known if persona.retired]),
    ]
    context = {"viewer": viewer, "groups": [(title, rows) for title, rows in groups if rows], "partials": "cast"}
    return page(request, "members/cast.html", context)


def new_persona(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = campaign_viewer(request, campaign_id)
    viewer.require_play()
    form = PersonaForm(viewer, posted(request), request.FILES or None)
    words = {"title": _("New character"), "button": _("Create character")}
    return form_page(request, form, lambda data: create_persona(viewer, **data), viewer=viewer, **words)


def persona(request: HttpRequest, persona_id: str) -> HttpResponse:
    viewer, persona = open_persona(request, persona_id)
    context = {"viewer": viewer, "persona": persona, "may_edit": viewer.can_play and controls(viewer, persona)}
    return render(request, "members/persona.html", context)


def edit_persona(request: HttpRequest, persona_id: str) -> HttpResponse:
    viewer, persona = open_persona(request, persona_id)
    if not (viewer.can_play and controls(viewer, persona)):
        raise Http404
    form = PersonaForm(viewer, posted(request), request.FILES or None, persona)
    back = persona.get_absolute_url()
    return form_page(
        request,
        form,
        lambda data: update_persona(viewer, persona, **data),
        viewer=viewer,
        title=persona.name,
        back=back,
    )


@require_POST
def retire_persona(request: HttpRequest, persona_id: str) -> HttpResponse:
    viewer, persona = open_persona(request, persona_id)
    return redirect(update_persona(viewer, persona, retired=bool(request.POST.get("retired"))))


urlpatterns = [
    path("campaigns/<campaign_id>/characters/", cast, name="cast"),
    path("campaigns/<campaign_id>/characters/new/", new_persona, name="new-persona"),
    path("characters/<persona_id>/", persona, name="persona"),
    path("characters/<persona_id>/edit/", edit_persona, name="edit-persona"),
    path("characters/<persona_id>/retire/", retire_persona, name="retire-persona"),
]
