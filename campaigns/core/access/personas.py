"""Which personas a viewer knows of, controls and speaks as."""

from collections.abc import Iterable

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer, viewer_for
from campaigns.markup.tags import MarkupError
from campaigns.models import Persona
from engine.words import fold


def knows(viewer: Viewer, persona: Persona) -> bool:
    """Whether the viewer may know that the persona exists."""
    return viewer.is_gm or not persona.hidden or persona.id in viewer.persona_ids


def visible_personas(viewer: Viewer) -> list[Persona]:
    return [persona for persona in viewer.all_personas.values() if knows(viewer, persona)]


def names_known(viewer: Viewer, persona_ids: Iterable[str]) -> list[str]:
    """Return the names of those of these personas that the viewer knows of, each once."""
    named = (viewer.all_personas.get(persona_id) for persona_id in dict.fromkeys(persona_ids))
    return [persona.name for persona in named if persona and knows(viewer, persona)]


def controls(viewer: Viewer, persona: Persona) -> bool:
    return viewer.is_gm or persona.id in viewer.persona_ids


def speaking_personas(viewer: Viewer) -> list[Persona]:
    """List the personas that the viewer can post as: their own and, for the GM, those that nobody plays."""
    return [
        persona
        for persona in viewer.all_personas.values()
        if not persona.retired and (persona.id in viewer.persona_ids or (viewer.is_gm and not persona.player_id))
    ]


def open_persona(request: HttpRequest, persona_id: str) -> tuple[Viewer, Persona]:
    """Return the viewer and a persona that they know of, or answer 404."""
    persona = get_object_or_404(Persona.objects.select_related("campaign", "player"), id=persona_id)
    viewer = viewer_for(request, persona.campaign)
    if not knows(viewer, persona):
        raise Http404
    return viewer, persona


def find_by_name(viewer: Viewer, name: str) -> str:
    """Return the id of the one known persona with that whole name, or else with that word in its name.

    Retired personas count only if no other matches. No match, or several, raises `MarkupError`.
    """
    wanted, known = fold(name).split(), visible_personas(viewer)
    matches = [persona for persona in known if fold(persona.name).split() == wanted]
    if not matches and len(wanted) == 1:
        matches = [persona for persona in known if wanted[0] in fold(persona.name).split()]
    matches = [persona for persona in matches if not persona.retired] or matches
    if len(matches) == 1:
        return matches[0].id
    if matches:
        names = ", ".join(persona.name for persona in matches)
        raise MarkupError(_("“%(name)s” could be any of these: %(names)s.") % {"name": name, "names": names})
    raise MarkupError(_("Nobody here is called “%(name)s”, so the secret has no reader.") % {"name": name})
