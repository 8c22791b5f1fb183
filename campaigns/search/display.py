"""Search results. Snippets are cut from the post as this reader gets it, never from the index."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from campaigns.core.access.posts import open_secrets
from campaigns.core.viewers import Viewer
from campaigns.models import Post, Scene
from campaigns.posts.display.posts import Speaker, post_speaker, rendered_with
from campaigns.search.access import matching_posts
from campaigns.search.words import Term, located_words, text_of

RESULTS_PAGE = 20
WORDS_BEFORE = 10
SNIPPET_WORDS = 36
SNIPPET_CHARACTERS = 500


@dataclass(frozen=True)
class Excerpt:
    post_id: str
    scene: Scene
    speaker: Speaker
    created_at: datetime
    snippet: SafeString
    # Some of what this reader gets of the post is hidden from others.
    secret: bool


def results_page(
    viewer: Viewer, posts: QuerySet[Post], terms: Sequence[Term], before: str = ""
) -> tuple[list[Excerpt], str]:
    """A page of results, and the post to go on from, if any."""
    found = matching_posts(viewer, posts, terms, before, RESULTS_PAGE + 1)
    excerpts = [excerpt_of(viewer, post, terms) for post in found[:RESULTS_PAGE]]
    return excerpts, excerpts[-1].post_id if len(found) > RESULTS_PAGE else ""


def excerpt_of(viewer: Viewer, post: Post, terms: Sequence[Term] = ()) -> Excerpt:
    document = post.document
    secrets = open_secrets(viewer, post, document)
    cut = snippet(text_of(" ".join(rendered_with(post, document, secrets))), terms)
    secret = bool(secrets) or post.recipients is not None
    return Excerpt(post.id, post.scene, post_speaker(viewer, post), post.created_at, cut, secret)


def snippet(text: str, terms: Sequence[Term]) -> SafeString:
    """The text around the first match, with each match marked."""
    located = list(located_words(text))
    words = [word for word, _start, _end in located]
    first = next((i for i in range(len(words)) if any(term.starts_at(words, i) for term in terms)), 0)
    low = max(0, min(first - WORDS_BEFORE, len(words) - SNIPPET_WORDS))
    high = min(len(words), low + SNIPPET_WORDS)
    start = located[low][1] if low else 0
    end = located[high - 1][2] if high < len(words) else len(text)
    start = max(start, located[first][1] - SNIPPET_CHARACTERS // 2) if located else 0
    end = min(end, start + SNIPPET_CHARACTERS)
    pieces = ["… "] if start > 0 else []
    at = start
    for index in range(low, high):
        length = max((len(term.words) for term in terms if term.starts_at(words, index)), default=0)
        opens = located[index][1]
        if length and at <= opens < end:
            closes = min(end, located[index + length - 1][2])
            pieces += (escape(text[at:opens]), format_html("<mark>{}</mark>", text[opens:closes]))
            at = closes
    pieces.append(escape(text[at:end]))
    if end < len(text):
        pieces.append(" …")
    return mark_safe("".join(pieces))
