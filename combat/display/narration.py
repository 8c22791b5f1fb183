"""A round's events as the first draft of its story."""

from collections.abc import Iterable

from campaigns.markup.tags import literal
from engine.rounds.audience import PUBLIC
from engine.rounds.events import Event, seen_by


def narration(events: Iterable[Event], language: str | None) -> str:
    """Write a round's public events as markup, with a paragraph to each turn."""
    paragraphs: list[list[str]] = []
    turn = None
    for event in events:
        if event.minor:
            continue
        for public in seen_by([event], PUBLIC):
            if event.turn != turn:
                paragraphs.append([])
            turn = event.turn
            paragraphs[-1].append(literal(public.message.say(language)))
    return "\n\n".join(" ".join(sentences) for sentences in paragraphs)
