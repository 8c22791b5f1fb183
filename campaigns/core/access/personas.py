from collections.abc import Iterable

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer, viewer_for
from campaigns.markup.tags import MarkupError
from campaigns.models import Persona
from engine.words import fold


def knows(viewer: Viewer, persona: Persona) -> bool:
    return viewer.is_gm or not persona.hidden or persona.id in viewer.persona_ids


def visible_personas(viewer: Viewer) -> list[Persona]:
    return [persona for persona in viewer.all_personas.values() if knows(viewer, persona)]


def names_known(viewer: Viewer, persona_ids: Iterable[str]) -> list[str]:
    named = (viewer.all_personas.get(persona_id) for persona_id in dict.fromkeys(persona_ids))
    return [persona.name for persona in named if persona and knows(viewer, persona)]


def controls(viewer: Viewer, persona: Persona) -> bool:
    return viewer.is_gm or persona.id in viewer.persona_ids


def speaking_personas(viewer: Viewer) -> list[Persona]:
    """A player's own; for the GM, also those that nobody plays."""
    return [
        persona
        for persona in viewer.all_personas.values()
        if not persona.retired and (persona.id in viewer.persona_ids or (viewer.is_gm and not persona.player_id))
    ]


def open_persona(request: HttpRequest, persona_id: str) -> tuple[Viewer, Persona]:
    persona = get_object_or_404(Persona.objects.select_related("campaign", "player"), id=persona_id)
    viewer = viewer_for(request, persona.campaign)
    if not knows(viewer, persona):
        raise Http404
    return viewer, persona


def find_by_name(viewer: Viewer, name: str) -> str:
    """The id of the one persona, among those the viewer knows, with that whole name or else that word in their name."""
    wanted, known = fold(name).split(), visible_personas(viewer)
    matches = [p for p in known if fold(p.name).split() == wanted] or [
        p for p in known if len(wanted) == 1 and wanted[0] in fold(p.name).split()
    ]
    matches = [persona for persona in matches if not persona.retired] or matches
    if len(matches) == 1:
        return matches[0].id
    if matches:
        names = ", ".join(persona.name for persona in matches)
        raise MarkupError(_("“%(name)s” could be any of these: %(names)s.") % {"name": name, "names": names})
    raise MarkupError(_("Nobody here is called “%(name)s”, so the secret has no reader.") % {"name": name})
