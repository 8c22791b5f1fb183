"""Brings an edit together with what someone else has saved since it was begun."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from campaigns.markup import secrecy
from campaigns.markup.segments import tidy
from campaigns.models import Post
from campaigns.posts.actions.composing import Draft
from web.refusals import Refusal

# Comparing takes time by the square of the words, so a longer stretch counts as one change.
_MOST_WORDS_COMPARED = 4000


class EditConflict(Refusal):
    """An edit that cannot be merged with a newer one."""

    def __init__(self) -> None:
        super().__init__(_("Someone else has edited this post since you began, and your changes clash with theirs."))


class _Change(NamedTuple):
    """New words in place of a run of the old."""

    start: int
    end: int
    words: tuple[str, ...]


def version_of(post: Post) -> str:
    """Name a post's text and recipients as they stand. Only those who may edit it are told."""
    return f"{_digest(post.body, post.notes)}.{_audience_digest(post.recipients)}"


def merged(post: Post, draft: Draft, version: str) -> Draft:
    """Return a draft that was begun at `version`, with the changes saved since. Raises `EditConflict`."""
    if version == version_of(post):
        return draft
    text_seen, _dot, audience_seen = version.partition(".")
    texts = [(post.body, post.notes), *post.revisions.values_list("body", "notes")]
    base = next((text for text in texts if _digest(*text) == text_seen), None)
    if base is None:
        raise EditConflict
    mine, theirs = (tidy(draft.body), tidy(draft.notes)), texts[0]
    recipients = draft.recipients
    if _audience_digest(recipients) != _audience_digest(post.recipients):
        i_readdressed = _audience_digest(recipients) != audience_seen
        they_readdressed = _audience_digest(post.recipients) != audience_seen
        # Words written for a whisper must not reach readers whom their writer did not choose.
        was_whisper = audience_seen != _audience_digest(None)
        if (i_readdressed and they_readdressed) or (was_whisper and (theirs if i_readdressed else mine) != base):
            raise EditConflict
        recipients = recipients if i_readdressed else post.recipients
    body, notes = map(_merge_text, base, mine, theirs)
    return Draft(body, notes, draft.speaker, recipients)


def _merge_text(base: str, mine: str, theirs: str) -> str:
    if base == mine or mine == theirs:
        return theirs
    if base == theirs:
        return mine
    words = _words(base)
    changes = sorted({*_changes(words, _words(mine)), *_changes(words, _words(theirs))})
    if any(first.end >= second.start for first, second in pairwise(changes)):
        raise EditConflict
    for change in reversed(changes):
        words[change.start : change.end] = change.words
    text = "".join(words)
    # One of them may have written inside a secret that the other has opened.
    if not _secret_tags(base) <= _secret_tags(text):
        raise EditConflict
    return text


def _changes(old: list[str], new: list[str]) -> list[_Change]:
    head = _shared_start(old, new)
    foot = _shared_start(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - foot], new[head : len(new) - foot]
    if max(len(old), len(new)) > _MOST_WORDS_COMPARED:
        return [_Change(head, head + len(old), tuple(new))]
    return [
        _Change(head + start, head + end, tuple(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]


def _shared_start(old: list[str], new: list[str]) -> int:
    most = min(len(old), len(new))
    return next((at for at in range(most) if old[at] != new[at]), most)


def _words(text: str) -> list[str]:
    """Split a text into words, each with the space before it."""
    return re.findall(r"\s*\S+", text)


def _secret_tags(text: str) -> Counter[str]:
    """Each secret's opening tag, or a whispered line's command with its first word."""
    return Counter(
        text[edge.start : edge.end] + ((edge.names or "").partition(" ")[0] if edge.is_command else "")
        for edge in secrecy.edges(text)
        if not edge.closing
    )


def _audience_digest(recipients: Sequence[str] | None) -> str:
    return _digest(None if recipients is None else sorted(set(recipients)))


def _digest(*values: object) -> str:
    return sha256(json.dumps(values).encode()).hexdigest()[:12]
