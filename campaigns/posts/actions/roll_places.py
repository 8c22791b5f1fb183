"""Ties each roll of an edited post to the action that it was rolled for.

A tag can only keep a roll of the same dice and difficulty. Among those, the words round the tags decide, and never the
results. Whatever an edit then does to a roll's label or action is marked, so that no roll can be passed off as another.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from campaigns.markup.segments import Document, RollChange, RollPlace, Segment
from engine.words import fold

# Reads a tag's expression as what it rolls, and its label.
ReadTag = Callable[[str], tuple[Hashable, str]]

_SENTENCE_END = re.compile(r"[.!?;…\n]")
_WORD = re.compile(r"\w+")
_JOINING = {"and", "but", "then", "the", "pero", "luego", "despues", "los", "las"}
_SENTENCE_WORDS, _PASSAGE_WORDS = 15, 60
# Sentences at least this alike, from 0 to 1, are taken for one action.
_ALIKE = 0.5


class KeptRolls(NamedTuple):
    """What an edit does with a post's rolls. The keys are the numbers of the new text's roll segments."""

    roll_ids: dict[int, str]
    changes: dict[int, RollChange]
    first_places: tuple[RollPlace, ...]


def keep_rolls(old: Document, new: Document, read_tag: ReadTag) -> KeptRolls:
    """Give the old text's rolls to the tags of the new. A roll that an earlier edit took out can come back."""
    read_tag = cache(read_tag)
    standing, tags = _places(old), _places(new)
    first = {place.roll_id: place for place in (*reversed(standing), *old.first_places)}
    candidates = [*standing, *(place for place in first.values() if place.roll_id not in old.roll_ids)]
    pairs = [
        (number, index)
        for number, tag in enumerate(tags)
        for index, place in enumerate(candidates)
        if read_tag(tag.expression)[0] == read_tag(place.expression)[0]
    ]

    def fit(pair: tuple[int, int]) -> float:
        tag, place = tags[pair[0]], candidates[pair[1]]
        # What it was first rolled for counts most, or two edits could swap what one cannot.
        return _fit(tag, first[place.roll_id], read_tag) + _fit(tag, place, read_tag) / 2

    pairs.sort(key=fit, reverse=True)
    # The index among the candidates, by the number of the tag.
    taken: dict[int, int] = {}
    for number, index in pairs:
        places = (candidates[index], first[candidates[index].roll_id])
        is_free = number not in taken and index not in taken.values()
        if is_free and any(_same_action(tags[number], place, read_tag) for place in places):
            taken[number] = index
    # An action that was rewritten where it stood keeps its roll too.
    anchors = [(number, index) for number, index in taken.items() if index < len(standing)]
    for number, index in pairs:
        is_free = number not in taken and index not in taken.values() and index < len(standing)
        in_order = all((other < number) == (its_index < index) for other, its_index in anchors)
        if is_free and in_order and tags[number].secrets == candidates[index].secrets:
            taken[number] = index
    roll_ids = {number: candidates[index].roll_id for number, index in taken.items()}
    changes = {number: _change(tags[number], first[roll_id], read_tag) for number, roll_id in roll_ids.items()}
    marked = {number: change for number, change in changes.items() if change != RollChange()}
    return KeptRolls(roll_ids, marked, tuple(first.values()))


def _fit(tag: RollPlace, place: RollPlace, read_tag: ReadTag) -> float:
    """How well a tag stands for a roll: by its sentence first, then by its label, its readers and the words before."""
    label = _label(tag, read_tag)
    return (
        _likeness(tag.lead, place.lead) ** 2
        + 0.8 * _likeness(tag.tail, place.tail) ** 2
        + 0.6 * _likeness(label, _label(place, read_tag)) ** 2
        + 0.3 * (tag.secrets == place.secrets)
        + 0.2 * _likeness(tag.passage, place.passage)
        + 0.1 * ((tag.lead, tag.tail) == (place.lead, place.tail))
    )


def _same_action(tag: RollPlace, place: RollPlace, read_tag: ReadTag) -> bool:
    if tag.expression.startswith("@") or (tag.lead, tag.tail) == (place.lead, place.tail):
        return True
    compared = ((tag.lead, place.lead), (tag.tail, place.tail), (_label(tag, read_tag), _label(place, read_tag)))
    return any(_likeness(now, before) >= _ALIKE for now, before in compared)


def _change(tag: RollPlace, first: RollPlace, read_tag: ReadTag) -> RollChange:
    label, first_label = _label(tag, read_tag), _label(first, read_tag)
    actions = [first.lead] if first.in_sentence else [words for words in (first.lead, first.tail) if words]
    # A roll that stood alone was for no action, or for the one in its label.
    reworded = bool(tag.lead or tag.tail) and not first_label
    if actions:
        reworded = not any(_still_says(tag, action) for action in actions)
    return RollChange(label=label if label != first_label else "", reworded=reworded)


def _still_says(tag: RollPlace, action: str) -> bool:
    """Whether the tag's sentence still has the words of an action, but for slight ones and mended spelling."""
    words = f"{tag.lead} {tag.tail}".split()
    # Words added since may have pushed the earliest out of `lead`.
    wanted = action.split()[-_SENTENCE_WORDS // 2 :]
    return all(
        get_close_matches(word, words, n=1, cutoff=0.75) for word in wanted if len(word) > 2 and word not in _JOINING
    )


def _label(place: RollPlace, read_tag: ReadTag) -> str:
    return " · ".join(filter(None, (place.label, read_tag(place.expression)[1])))


def _likeness(one: str, other: str) -> float:
    """The share of their three-letter runs that two texts have in common. Blank texts are like nothing."""
    if not (one and other):
        return 0
    mine, theirs = _trigrams(one), _trigrams(other)
    return 2 * len(mine & theirs) / (len(mine) + len(theirs))


@lru_cache(maxsize=1024)
def _trigrams(words: str) -> frozenset[str]:
    padded = f" {fold(words)} "
    return frozenset(padded[at : at + 3] for at in range(len(padded) - 2))


def _places(document: Document) -> list[RollPlace]:
    """The place of each roll segment, in order. Those of a text that is not yet rolled have no ids."""
    places = [place for part in (document.story, document.notes) for place in _places_in(part)]
    if not document.roll_ids:
        return places
    return [replace(place, roll_id=roll_id) for place, roll_id in zip(places, document.roll_ids, strict=True)]


def _places_in(
    segments: Sequence[Segment], before: str = "", after: str = "", secrets: tuple[tuple[str, ...], ...] = ()
) -> Iterator[RollPlace]:
    """A place has only words that the roll's readers read, so that editing a secret leaves no mark outside it."""
    follows_roll = False
    for at, segment in enumerate(segments):
        if segment.kind == "text":
            # Rolls with no words between them are for one action.
            starts_anew = follows_roll and bool(_WORD.search(segment.text))
            before = segment.text if starts_anew else before + segment.text
            follows_roll = follows_roll and not starts_anew
        elif segment.kind == "roll":
            yield _place(segment, before, _text_after(segments[at + 1 :], after), secrets)
            follows_roll = True
        elif any(inner.kind == "roll" for inner in Document(segment.children).walk()):
            inside = (*secrets, tuple(sorted(set(segment.readers.values()))))
            yield from _places_in(segment.children, before, _text_after(segments[at + 1 :], after), inside)


def _text_after(segments: Sequence[Segment], beyond: str) -> str:
    """The text as far as the next roll, passing over secrets."""
    text = ""
    for segment in segments:
        if segment.kind == "roll":
            return text
        text += segment.text
    return text + beyond


def _place(roll: Segment, before: str, after: str, secrets: tuple[tuple[str, ...], ...]) -> RollPlace:
    sentences = [_WORD.findall(sentence) for sentence in _SENTENCE_END.split(fold(before[-2000:]))]
    lead: list[str] = next((words for words in reversed(sentences) if words), [])
    tail = _WORD.findall(_SENTENCE_END.split(fold(after[:2000]))[0])
    return RollPlace(
        roll_id="",
        expression=roll.text,
        label=roll.label,
        lead=" ".join(lead[-_SENTENCE_WORDS:]),
        tail=" ".join(tail[:_SENTENCE_WORDS]),
        in_sentence=bool(sentences[-1]),
        passage=" ".join([word for words in sentences for word in words][-_PASSAGE_WORDS:]),
        secrets=secrets,
    )
