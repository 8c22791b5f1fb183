"""Checks a post whole, before anything is written or any die is rolled."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.core.access.personas import find_by_name, visible_personas
from campaigns.core.viewers import Viewer
from campaigns.markup.fiction import PICTURE
from campaigns.markup.segments import MAX_ROLLS, Document, Segment, Splitter, tidy
from campaigns.markup.tags import MarkupError
from campaigns.models import LoggedRoll, Persona, Picture, Post
from campaigns.posts.access import sees_picture
from campaigns.posts.actions.rolling import Readers, ReadRoll, Roller, RollOrder
from web.refusals import Refusal

# "[[@2]]" puts the second waiting roll at that point of the text.
_WAITING = re.compile(r"@([0-9]{1,3})")


@dataclass(frozen=True)
class Draft:
    """`speaker` is a persona's id, "narrator" or "self". `recipients` are persona ids, or None for everyone."""

    body: str = ""
    notes: str = ""
    speaker: str = "self"
    recipients: Sequence[str] | None = None


@dataclass(frozen=True)
class Composition:
    body: str
    notes: str
    recipients: list[str] | None
    document: Document
    # For each roll segment: the roll that it already has or the one to make, and who will read it.
    rolls: list[tuple[LoggedRoll | ReadRoll, Readers]]
    pictures: list[Picture]
    roller: Roller


def compose(
    viewer: Viewer,
    draft: Draft,
    persona: Persona | None,
    waiting: Sequence[LoggedRoll] = (),
    previous: Post | None = None,
) -> Composition:
    """With `previous`, an edit: tags that read as before keep their rolls, and names keep their personas."""
    splitter = splitter_for(viewer, previous.document if previous else Document())
    recipients = _recipients(viewer, draft.recipients, (previous and previous.recipients) or ())
    roller = Roller(viewer, persona)
    sources, parts = {"body": tidy(draft.body), "notes": tidy(draft.notes)}, {}
    for field, source in sources.items():
        with _blaming(field):
            parts[field] = splitter.split(source)
    tags = [(field, *tag) for field, part in parts.items() for tag in _roll_segments(part, recipients)]
    kept, rolls = _kept_rolls(previous, [tag[1:] for tag in tags]), []
    for field, segment, readers in tags:
        with _blaming(field):
            rolls.append((kept.get(segment.number) or _new_roll(roller, segment, waiting), readers))
    made = previous.rolls.count() if previous else len(waiting)
    if made + sum(isinstance(roll, ReadRoll) for roll, _ in rolls) > MAX_ROLLS:
        raise Refusal(_("A post can have 100 rolls at most."), "body")
    pictures = _pictures(viewer, "\n".join(sources.values()))
    return Composition(
        sources["body"], sources["notes"], recipients, Document(parts["body"], parts["notes"]), rolls, pictures, roller
    )


def secret_readers(document: Document) -> dict[str, str]:
    """The persona that each name in its secrets stood for when it was written."""
    return {name: persona_id for segment in document.walk() for name, persona_id in segment.readers.items()}


def splitter_for(viewer: Viewer, old: Document) -> Splitter:
    """A name in the old text keeps its persona, who may have been renamed since."""
    named = secret_readers(old)
    return Splitter(lambda name: named.get(name) or find_by_name(viewer, name))


def _recipients(viewer: Viewer, wanted: Sequence[str] | None, already: Collection[str]) -> list[str] | None:
    if wanted is not None and set(wanted) - {persona.id for persona in visible_personas(viewer)} - set(already):
        raise Refusal(_("One of those characters is not in this campaign."), "recipients")
    return None if wanted is None else list(dict.fromkeys(wanted))


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except (MarkupError, Refusal) as error:
        raise Refusal(str(error), field) from error


def _kept_rolls(post: Post | None, tags: list[tuple[Segment, Readers]]) -> dict[int, LoggedRoll]:
    """By tag number. Tags with their old readers choose first, or a new open tag could claim a secret roll."""
    if post is None:
        return {}
    document, logged = post.document, post.rolls.in_bulk()
    unclaimed = list(_roll_segments((*document.story, *document.notes), post.recipients))
    kept: dict[int, LoggedRoll] = {}
    for same_readers in (True, False):
        for segment, readers in (tag for tag in tags if tag[0].number not in kept):
            for old, old_readers in unclaimed:
                if (old.text, old.label) == (segment.text, segment.label) and (
                    readers == old_readers or not same_readers
                ):
                    kept[segment.number] = logged[document.roll_ids[old.number]]
                    unclaimed.remove((old, old_readers))
                    break
    return kept


def _roll_segments(segments: tuple[Segment, ...], readers: Readers) -> Iterator[tuple[Segment, Readers]]:
    for segment in segments:
        if segment.kind == "roll":
            yield segment, readers
        elif segment.kind == "secret":
            named = set(segment.readers.values())
            yield from _roll_segments(segment.children, named if readers is None else named & set(readers))


def _new_roll(roller: Roller, segment: Segment, waiting: Sequence[LoggedRoll]) -> LoggedRoll | ReadRoll:
    if not (found := _WAITING.fullmatch(segment.text)):
        return roller.read(RollOrder(segment.text, reason=segment.label))
    if not 0 < int(found[1]) <= len(waiting):
        raise Refusal(_("There is no waiting roll number %(number)s.") % {"number": found[1]})
    return waiting[int(found[1]) - 1]


def _pictures(viewer: Viewer, text: str) -> list[Picture]:
    """Only those that the author can see: knowing an address must not be a way to get at a picture."""
    named = Picture.objects.filter(campaign=viewer.campaign, id__in=PICTURE.findall(text)[:200])
    return [picture for picture in named if sees_picture(viewer, picture)]
