"""Downtime's events as lines for one reader."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from accounts.models import random_id
from campaigns.access.viewers import Viewer
from campaigns.display.chips import chip
from campaigns.display.values import Line, change_line
from characters.access.downtime import onlooker_of
from engine import rulebook
from engine.rounds.events import Change, Event, net_changes, seen_by


@dataclass(frozen=True)
class Step:
    text: str
    rule: rulebook.Rule | None
    minor: bool
    # Each roller's name, their roll, and its difficulty.
    rolls: list[tuple[str, SafeString, int | None]]
    changes: list[tuple[str, Line]]


def steps(viewer: Viewer, events: Iterable[Event]) -> list[Step]:
    rules = {rule.name: rule for chapter in rulebook.chapters(viewer.campaign.system) for rule in chapter.rules}
    return [
        Step(
            event.message.say(get_language()),
            rules.get(event.rule),
            event.minor,
            [(shown.roller, chip(f"roll-{random_id()}", shown.roll), shown.roll.target) for shown in event.rolls],
            _in_words(viewer, net_changes([event])),
        )
        for event in seen_by(events, onlooker_of(viewer))
        if event.rule or event.rolls or event.changes
    ]


def totals(viewer: Viewer, events: Iterable[Event]) -> list[tuple[str, Line]]:
    """What each sheet comes to, from first to last."""
    return sorted(_in_words(viewer, net_changes(seen_by(events, onlooker_of(viewer)))), key=lambda owned: owned[0])


def _in_words(viewer: Viewer, changes: Iterable[Change]) -> list[tuple[str, Line]]:
    fields = {field.key: field for field in viewer.campaign.rules.sheets.fields()}
    return [
        (each.owner, change_line(each.label.say(get_language()), fields.get(each.key), each.before, each.after))
        for each in changes
        if each.label
    ]
