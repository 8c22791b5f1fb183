"""A round's events as lines to read, and as the first draft of its story."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from accounts.models import random_id
from campaigns.display.chips import chip
from campaigns.display.values import Line, change_line
from campaigns.markup.tags import literal
from campaigns.models import Campaign
from engine import rulebook
from engine.dice import Roll
from engine.rounds.audience import PUBLIC, Onlooker
from engine.rounds.events import Event, seen_by
from engine.rounds.inputs import Override


@dataclass(frozen=True)
class RollLine:
    # Blank except for the GM.
    address: str
    roller: str
    roll: Roll
    override: Override | None

    @property
    def chip(self) -> SafeString:
        return chip(f"roll-{random_id()}", self.roll)


@dataclass(frozen=True)
class EventLine:
    text: str
    rule: rulebook.Rule | None
    minor: bool
    rolls: list[RollLine]
    changes: list[tuple[str, Line]]


def timeline(
    campaign: Campaign, events: Iterable[Event], onlooker: Onlooker, overrides: Iterable[Override] = ()
) -> list[EventLine]:
    language, overridden = get_language(), {override.address: override for override in overrides}
    rules = {rule.name: rule for chapter in rulebook.chapters(campaign.system) for rule in chapter.rules}
    fields = {field.key: field for field in campaign.rules.sheets.fields()}
    return [
        EventLine(
            event.message.say(language),
            rules.get(event.rule),
            event.minor,
            [RollLine(shown.address, shown.roller, shown.roll, overridden.get(shown.address)) for shown in event.rolls],
            [
                (
                    change.owner,
                    change_line(change.label.say(language), fields.get(change.key), change.before, change.after),
                )
                for change in event.changes
                if change.label
            ],
        )
        for event in seen_by(events, onlooker)
        if event.rule or event.rolls or event.changes
    ]


def narration(events: Iterable[Event], language: str | None) -> str:
    """Made from public facts only, with a paragraph to each turn."""
    paragraphs: list[list[str]] = []
    turn = None
    for event in events:
        for public in seen_by([event], PUBLIC) if not event.minor else ():
            if event.turn != turn:
                paragraphs.append([])
            turn = event.turn
            paragraphs[-1].append(literal(public.message.say(language)))
    return "\n\n".join(" ".join(sentences) for sentences in paragraphs)
