"""Splits a post into text, rolls and secrets. Each reader's version is built from the segments that they may see."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Literal

from django.utils.translation import gettext as _
from msgspec import Struct

from campaigns.markup import tags
from campaigns.markup.tags import MarkupError

MAX_CHARACTERS = 100_000
MAX_ROLLS = 100

_SECRET = re.compile(
    r"(?<!\\)\[[ \t]*(?P<closing>/?)[ \t]*(?:private|privado)\b(?:(?P<names>[^\[\]]{0,2000})\]|(?=[ \t]*[=:]))",
    re.IGNORECASE,
)
_ROLL_NAME = r"(?:roll|dice|dados|tirada)"
_ROLL = re.compile(
    rf"(?<!\\)(?:\[\[(?!\[)|\[{_ROLL_NAME}(?:=(?P<label>[^\[\]\n]{{0,500}})|[ ](?P<inside>[^\[\]\n]{{1,2000}}))?\]"
    rf"|(?P<stray>\[/{_ROLL_NAME}\]))|^[ \t]*/r(?:oll)?(?:[ \t]+(?P<line>.*))?$",
    re.IGNORECASE | re.MULTILINE,
)
_ROLL_END = re.compile(rf"\[/{_ROLL_NAME}\]", re.IGNORECASE)
_NOT_ROLLED = re.compile(r"^[ \t]*>.*$|`[^`\n]+`", re.MULTILINE)
# Control characters, halves of surrogate pairs, and the two that mark slots while rendering.
_UNWANTED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ue000\ue001]")


class Segment(Struct, frozen=True, omit_defaults=True):
    """A run of text, a roll or a secret.

    A roll's `text` is its expression. `number` counts a post's rolls, and apart from them its secrets.
    """

    kind: Literal["text", "roll", "secret"]
    text: str = ""
    label: str = ""
    number: int = 0
    # A secret's readers, as persona ids by the name typed.
    readers: dict[str, str] = {}
    children: tuple["Segment", ...] = ()
    # Where a secret's opening and closing tags start and end in the source.
    tags: tuple[int, ...] = ()


class Document(Struct, frozen=True):
    """A post's story and notes, split into segments, as it is stored."""

    story: tuple[Segment, ...] = ()
    notes: tuple[Segment, ...] = ()
    # The logged roll of each roll segment, by its number.
    roll_ids: tuple[str, ...] = ()
    format: int = 1

    def walk(self, opens: Callable[[Segment], bool] = lambda secret: True) -> Iterator[Segment]:
        return walk((*self.story, *self.notes), opens)

    def secret_numbers(self) -> list[int]:
        return [segment.number for segment in self.walk() if segment.kind == "secret"]


def walk(segments: tuple[Segment, ...], opens: Callable[[Segment], bool]) -> Iterator[Segment]:
    """Every segment in order, passing over the secrets that are not to be opened."""
    for segment in segments:
        if segment.kind != "secret" or opens(segment):
            yield segment
            yield from walk(segment.children, opens)


def tidy(source: str) -> str:
    """Text with plain line ends, and without outer spaces or the characters that cannot be stored or rendered."""
    return _UNWANTED.sub("", source.replace("\r\n", "\n").replace("\r", "\n")).strip()


class Splitter:
    """Splits the story and then the notes of one post. `find_persona` gives a name's id, or raises `MarkupError`."""

    def __init__(self, find_persona: Callable[[str], str]) -> None:
        self._find_persona = find_persona
        self._rolls = self._secrets = self._characters = 0

    def split(self, source: str) -> tuple[Segment, ...]:
        """Split one text into segments, or raise `MarkupError`. Numbers and limits carry over from the last call."""
        self._characters += len(source)
        if self._characters > MAX_CHARACTERS:
            raise MarkupError(_("A post can have 100,000 characters at most."))
        pairs = tags.pairs(source)
        self._source = source
        self._quoted = _merged(
            [(pair.start, pair.end) for pair in pairs if pair.name == "quote"]
            + [found.span() for found in _NOT_ROLLED.finditer(source)]
        )
        spans = [(pair.start, pair.end) for pair in pairs]
        # The open secrets, innermost last: each one's opening tag and its segments so far. The first is the post.
        levels: list[tuple[re.Match[str] | None, list[Segment]]] = [(None, [])]
        at = 0
        for tag in _SECRET.finditer(source):
            if tag["names"] is None:
                raise MarkupError(_("The tag “%(tag)s” lacks its closing bracket.") % {"tag": tag[0]})
            levels[-1][1].extend(self._text_and_rolls(at, tag.start()))
            at = tag.end()
            if not tag["closing"]:
                levels.append((tag, []))
                continue
            opening, children = levels.pop()
            if opening is None:
                raise MarkupError(_("“%(tag)s” closes a secret that was never opened.") % {"tag": tag[0]})
            levels[-1][1].append(self._secret(opening, tag, children))
            spans.append((opening.start(), tag.end()))
        if unclosed := levels[-1][0]:
            raise MarkupError(_("The secret “%(tag)s” is never closed. End it with [/private].") % {"tag": unclosed[0]})
        if tags.depth(spans) > tags.MAX_DEPTH:
            raise MarkupError(_("Tags can nest 10 deep at most."))
        return (*levels[0][1], *self._text_and_rolls(at, len(source)))

    def _secret(self, opening: re.Match[str], closing: re.Match[str], children: list[Segment]) -> Segment:
        names = (name.strip(tags.QUOTES + "\n") for name in re.split("[,;]", opening["names"].strip().lstrip("=:")))
        readers = {name: self._find_persona(name) for name in names if name}
        self._secrets += 1
        places = (*opening.span(), *closing.span())
        return Segment("secret", number=self._secrets - 1, readers=readers, children=tuple(children), tags=places)

    def _text_and_rolls(self, start: int, end: int) -> Iterator[Segment]:
        # Searched on its own, so that a roll line can start right after a secret's tag.
        text, at, written = self._source[start:end], 0, 0
        while tag := _ROLL.search(text, at):
            at = tag.end()
            is_quoted = bisect_right(self._quoted, start + tag.start()) % 2 == 1
            if is_quoted:
                continue
            expression, at = _expression(text, tag)
            if self._rolls == MAX_ROLLS:
                raise MarkupError(_("A post can have 100 rolls at most."))
            if tag.start() > written:
                yield Segment("text", text[written : tag.start()])
            label = (tag["label"] or "").strip(tags.QUOTES)
            yield Segment("roll", expression.strip(), label=label, number=self._rolls)
            self._rolls += 1
            written = at
        if written < len(text):
            yield Segment("text", text[written:])


def _expression(text: str, tag: re.Match[str]) -> tuple[str, int]:
    """What a roll tag holds, and where it ends."""
    if tag["inside"] or tag[0].lstrip().startswith("/"):
        return tag["inside"] or tag["line"] or "", tag.end()
    closing = re.compile(r"\]\]") if tag[0] == "[[" else _ROLL_END
    if tag["stray"] or not (end := closing.search(text, tag.end())):
        shown = text[tag.start() : tag.start() + 30].split("\n")[0]
        raise MarkupError(_("The roll tag at “%(place)s” lacks its other half.") % {"place": shown})
    return text[tag.end() : end.start()], end.end()


def _merged(spans: list[tuple[int, int]]) -> list[int]:
    """The edges of the spans, overlaps joined, so that a position is inside if an odd number come before it."""
    edges: list[int] = []
    for start, end in sorted(spans):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += (start, end)
    return edges
