"""The events of a round or of downtime, as lines for one reader."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from accounts.models import random_id
from campaigns.archive.book.arithmetic import Step
from campaigns.core.described.display import ChangeLine, change_line
from campaigns.core.viewers import Viewer
from campaigns.models import Campaign
from campaigns.posts.display.chips import chip
from engine import rulebook
from engine.dice import Roll
from engine.fields import Field
from engine.rounds.audience import Onlooker
from engine.rounds.events import Change, Event, net_changes, seen_by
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
    changes: list[tuple[str, ChangeLine]]
    workings: list[str]


def timeline(
    campaign: Campaign, events: Iterable[Event], onlooker: Onlooker, overrides: Iterable[Override] = ()
) -> list[EventLine]:
    """Return a line for each event that the onlooker may see, with its rolls, workings and changes."""
    language, overridden = get_language(), {override.address: override for override in overrides}
    rules = {rule.name: rule for chapter in rulebook.chapters(campaign.system) for rule in chapter.rules}
    fields = {field.key: field for field in campaign.rules.sheets.fields()}
    return [
        EventLine(
            event.message.say(language),
            rules.get(event.rule),
            event.minor,
            [RollLine(shown.address, shown.roller, shown.roll, overridden.get(shown.address)) for shown in event.rolls],
            _in_words(fields, net_changes([event])),
            [working.say(language) for working in event.workings],
        )
        for event in seen_by(events, onlooker)
        if event.rule or event.rolls or event.changes
    ]


def totals(campaign: Campaign, events: Iterable[Event], onlooker: Onlooker) -> list[tuple[str, ChangeLine]]:
    """Return the net change to each value over all the events, with its owner's name, ordered by that name."""
    fields = {field.key: field for field in campaign.rules.sheets.fields()}
    return sorted(_in_words(fields, net_changes(seen_by(events, onlooker))), key=lambda owned: owned[0])


def _in_words(fields: Mapping[str, Field], changes: Iterable[Change]) -> list[tuple[str, ChangeLine]]:
    return [
        (each.owner, change_line(each.label.say(get_language()), fields.get(each.key), each.before, each.after))
        for each in changes
        if each.label
    ]


def steps_of(viewer: Viewer, events: Iterable[Event], onlooker: Onlooker) -> list[Step]:
    """Return the timeline as the plain steps that the book prints."""
    return [
        Step(
            line.text,
            [(shown.roller, shown.roll) for shown in line.rolls],
            [f"{owner}, {change.label}: {change.before} → {change.after}" for owner, change in line.changes],
            line.workings,
        )
        for line in timeline(viewer.campaign, events, onlooker)
    ]
