"""Posts and handouts travel as their source. Everything derived from it is worked out again on arrival."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext as _

from campaigns.archive.batches import batches
from campaigns.archive.sections import DamagedRow, ImportedIds, Row
from campaigns.core.viewers import Viewer
from campaigns.markup import html
from campaigns.markup.segments import Document, Segment, Splitter, tidy
from campaigns.markup.tags import MarkupError
from campaigns.models import LoggedRoll, Persona, Post, Voice
from campaigns.models.handouts import Handout
from campaigns.posts.actions.composing import secret_readers
from campaigns.posts.actions.writing import index_readers
from web.stored import dump


def split_again(readers: Mapping[str, str], arrivals: ImportedIds, *sources: str) -> list[tuple[Segment, ...]]:
    def find(name: str) -> str:
        if name not in readers:
            raise MarkupError(_("Nobody here is called “%(name)s”, so the secret has no reader.") % {"name": name})
        return readers[name]

    arrivals.require(Persona, secret_readers=readers.values())
    splitter = Splitter(find)
    try:
        return [splitter.split(source) for source in sources]
    except MarkupError as error:
        raise DamagedRow(str(error)) from error


def post_departs(post: Post) -> Row:
    if post.deleted:
        # Not even the GM reads a deleted post, but its rolls still point to it.
        return {"body": "", "notes": "", "pictures": [], "secret_readers": {}, "placed_rolls": []}
    document = post.document
    return {"secret_readers": secret_readers(document), "placed_rolls": document.roll_ids}


def post_arrives(post: Post, columns: Any, arrivals: ImportedIds) -> None:
    arrivals.require(Persona, recipients=post.recipients or (), edited_for=set(post.edited_for) - {"*"})
    arrivals.require(LoggedRoll, placed_rolls=columns.placed_rolls)
    if (post.voice == Voice.PERSONA) != bool(post.persona_id):
        raise DamagedRow(_("Its voice and its speaker do not agree."))
    post.body, post.notes = tidy(post.body), tidy(post.notes)
    story, notes = split_again(columns.secret_readers, arrivals, post.body, post.notes)
    document = Document(story, notes, columns.placed_rolls)
    rolls, tags = arrivals.rolls.pop(post.id, {}), sum(segment.kind == "roll" for segment in document.walk())
    if tags != len(document.roll_ids) or not rolls.keys() >= set(document.roll_ids):
        raise DamagedRow(_("The rolls of a post are not those that its text asks for."))
    secrets = [segment.number for segment in document.walk() if segment.kind == "secret"]
    post.segments = dump(document)
    post.rendered = {
        name: [html.render(part, shown) if part else "" for part in (story, notes)]
        for name, shown in ({"none": [], "all": secrets} if secrets else {"none": []}).items()
    }
    post.public = post.recipients is None and (_has_open_text(document) or any(rolls.values()))


def post_brings(post: Post, columns: Any) -> list[Model]:
    """A private post with text outside its secrets is read by all its recipients. `settle_posts` does the rest."""
    readers = post.recipients if post.recipients and not post.deleted and _has_open_text(post.document) else ()
    return [Post.readers.through(post_id=post.id, persona_id=reader) for reader in set(readers)]


def _has_open_text(document: Document) -> bool:
    return any(segment.kind == "text" and segment.text.strip() for segment in (*document.story, *document.notes))


def roll_arrives(logged: LoggedRoll, columns: Any, arrivals: ImportedIds) -> None:
    logged.imported = True
    if logged.post_id:
        arrivals.rolls.setdefault(logged.post_id, {})[logged.id] = logged.public


def handout_arrives(handout: Handout, columns: Any, arrivals: ImportedIds) -> None:
    handout.body = tidy(handout.body)
    document = Document(split_again(columns.secret_readers, arrivals, handout.body)[0])
    if any(segment.kind == "roll" for segment in document.walk()):
        raise DamagedRow(_("A handout cannot roll dice."))
    handout.segments = dump(document)


def settle_posts(gm: Viewer) -> None:
    """Who reads a post that is all secrets depends on who reads its rolls."""
    unsettled = Post.objects.filter(scene__campaign=gm.campaign, deleted=False, public=False, readers=None)
    for ids in batches(list(unsettled.values_list("id", flat=True))):
        for post in Post.objects.filter(id__in=ids).only("segments", "recipients", "public"):
            if post.recipients != []:
                index_readers(post)
