from dataclasses import dataclass

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from campaigns.core.access.personas import names_known
from campaigns.core.viewers import Viewer
from campaigns.library.access import handout_secrets, visible_handouts
from campaigns.markup import html
from campaigns.models.handouts import Handout, HandoutKind
from campaigns.posts.display.posts import audience_in_words
from engine.words import fold


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    audience: str


def shelves(viewer: Viewer) -> tuple[list[Listed], list[Listed]]:
    """Handouts, newest first, and lore pages, by title."""
    found = visible_handouts(viewer).only("title", "kind", "public").prefetch_related("readers").order_by("-created_at")
    listed = [(each.kind == HandoutKind.LORE, Listed(each.id, each.title, audience_of(viewer, each))) for each in found]
    lore = sorted((each for is_lore, each in listed if is_lore), key=lambda each: fold(each.title))
    return [each for is_lore, each in listed if not is_lore], lore


def audience_of(viewer: Viewer, handout: Handout) -> str:
    """Blank if everyone reads it."""
    return "" if handout.public else _in_words(viewer, [reader.id for reader in handout.readers.all()])


def text_for(viewer: Viewer, handout: Handout) -> SafeString:
    document = handout.document
    readers = {s.number: list(s.readers.values()) for s in document.walk() if s.kind == "secret"}
    return mark_safe(
        html.MARK.sub(
            lambda mark: format_html('<span class="secret-label">{}</span> ', _in_words(viewer, readers[int(mark[2])])),
            html.render(document.story, handout_secrets(viewer, handout)),
        )
    )


def _in_words(viewer: Viewer, persona_ids: list[str]) -> str:
    return audience_in_words(viewer, persona_ids) if names_known(viewer, persona_ids) else _("The GM alone")
