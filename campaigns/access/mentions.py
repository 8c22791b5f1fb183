"""Whether a post mentions someone: `@username`, or `@` and the whole or first name of a character of theirs."""

import re

from campaigns.access.personas import knows
from campaigns.access.posts import open_secrets
from campaigns.access.viewers import Viewer
from campaigns.markup import html, tags
from campaigns.markup.segments import Segment
from campaigns.models import Post
from engine.words import fold

_QUOTED = re.compile(r"^[ \t]*>.*$|`[^`\n]+`", re.MULTILINE)


def mentions(viewer: Viewer, post: Post) -> bool:
    """Only in the parts that the viewer reads, of a post that they see. A quotation mentions nobody."""
    if "@" not in post.body + post.notes:
        return False
    document = post.document
    secrets = open_secrets(viewer, post, document)
    parts = (document.story, document.notes)
    text = fold("\n".join(_unquoted(_readable_text(part, secrets)) for part in parts))
    owners = _owners_by_name(viewer)
    # The longest name first, so that "@Ana María" is not taken for "@Ana".
    names = "|".join(map(re.escape, sorted(owners, key=len, reverse=True)))
    found = re.findall(rf"(?<![\w@/\\])@({names})(?![\w@]|[.+-]\w)", text)
    return any(viewer.user.id in owners[name] for name in found)


def _readable_text(segments: tuple[Segment, ...], secrets: frozenset[int]) -> str:
    return html.visible_source(segments, secrets, lambda segment: f" {_readable_text(segment.children, secrets)} ")


def _unquoted(text: str) -> str:
    for pair in tags.pairs(text):
        if pair.name == "quote":
            text = text[: pair.start] + " " * (pair.end - pair.start) + text[pair.end :]
    return _QUOTED.sub("", text)


def _owners_by_name(viewer: Viewer) -> dict[str, set[str | None]]:
    known = [p for p in viewer.all_personas.values() if not p.retired and p.name and knows(viewer, p)]
    owners: dict[str, set[str | None]] = {fold(viewer.user.username): {viewer.user.id}}
    for persona in known:
        for name in (persona.name, persona.name.split()[0]):
            owners.setdefault(fold(name), set()).add(persona.player_id)
    return owners
