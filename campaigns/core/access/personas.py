"""Which personas a viewer knows of, controls and speaks as."""

import re
from collections.abc import Iterable

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer, viewer_for
from campaigns.markup.secrecy import UnknownName, names_the_gm
from campaigns.markup.tags import MarkupError
from campaigns.models import Persona
from campaigns.models.pace import Absence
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


def stands_in_for(viewer: Viewer, persona: Persona | None) -> bool:
    """Whether the viewer plays this persona only while its own player is away."""
    if persona is None or persona.id not in viewer.persona_ids:
        return False
    return Absence.objects.filter(lent=persona, stand_in=viewer.user).exists()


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
    known = visible_personas(viewer)
    matches = _called(known, name)
    if not matches:
        raise UnknownName(name)
    names = [persona.name for persona in matches]
    if "," in name:
        # Nobody may catch the secrets of two others by taking both their names.
        apart = [_called(known, piece) for piece in name.split(",")]
        if all(apart):
            names += [persona.name for found in apart for persona in found if persona not in matches]
    elif names_the_gm(name) and _words(names[0]) != _words(name):
        names.append(_("the GM"))
    if len(names) > 1:
        reason = _("“%(name)s” could be any of these: %(names)s.")
        raise MarkupError(reason % {"name": name, "names": ", ".join(names)})
    return matches[0].id


def _called(personas: list[Persona], name: str) -> list[Persona]:
    wanted = _words(name)
    # "Ana, Luis" is a list, unless someone's name has a comma too.
    personas = [persona for persona in personas if "," in persona.name or "," not in name]
    matches = [persona for persona in personas if _words(persona.name) == wanted]
    if not matches and len(wanted) == 1:
        matches = [persona for persona in personas if wanted[0] in _words(persona.name)]
    return [persona for persona in matches if not persona.retired] or matches


def _words(name: str) -> list[str]:
    """A name's words, without case, accents, apostrophes, commas, brackets or quotation marks."""
    return re.sub(r"[\"“”«»(),]", " ", re.sub("['‘’ʼ´`]", "", fold(name))).split()
