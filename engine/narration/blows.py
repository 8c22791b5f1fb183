"""Gathers a fight's events into blows and other happenings, each with its place in time."""

from dataclasses import dataclass, field

from engine.contract.story import Story
from engine.narration.phrases import SKIP, kind_of
from engine.rounds.events import Event
from engine.words import Text

MISS, GLANCE, HIT, HEAVY_HIT, CRITICAL = "miss", "glance", "hit", "heavy-hit", "critical"
BLOWS = (MISS, GLANCE, HIT, HEAVY_HIT, CRITICAL)
# These say more of the blow just struck at their piece.
STOPPED, WOUNDED = "stopped", "wounded"
# These take their piece out of the fight, by the blow just struck at it if there was one.
FALLS = ("falls", "dies", "drops-out")
# These name the victor as their piece, and come after the fall of their target.
VERDICTS = ("kills", "maims", "shames")
CHARGES = "charges"


@dataclass
class Blow:
    time: int
    attacker: str
    target: str
    outcome: str
    weapon: Text | None
    first_round: bool
    charge: bool = False
    # The kind of fall that it caused, if it caused one.
    finishes: str = ""

    @property
    def lands(self) -> bool:
        return self.outcome in (HIT, HEAVY_HIT, CRITICAL)


@dataclass
class Happening:
    """An event that is not a blow. `kind` is "" for one that has no phrases."""

    time: int
    kind: str
    event: Event

    def name(self, argument: str) -> str:
        return str(self.event.message.arguments.get(argument, ""))


@dataclass
class Record:
    blows: list[Blow] = field(default_factory=list)
    happenings: list[Happening] = field(default_factory=list)


def record_of(story: Story) -> Record:
    record = Record()
    # The blow that the events so far follow from, and who has just charged.
    last: Blow | None = None
    charging = ""
    first_round = len(story.rounds[0]) if story.rounds else 0
    for time, event in enumerate(story.events):
        kind, arguments = kind_of(event.message.key), event.message.arguments
        piece, target, weapon = (
            str(arguments.get("piece", "")),
            str(arguments.get("target", "")),
            arguments.get("weapon"),
        )
        struck = last if last and last.target == piece else None
        if kind == SKIP:
            continue
        if kind == CHARGES:
            charging = piece
        elif kind in BLOWS:
            named = weapon if isinstance(weapon, Text) else None
            last = Blow(time, piece, target, kind, named, first_round=time < first_round, charge=charging == piece)
            record.blows.append(last)
            charging = ""
        elif struck and kind == STOPPED:
            struck.outcome = GLANCE
        elif struck and kind == WOUNDED:
            struck.outcome = CRITICAL if struck.outcome == CRITICAL else HEAVY_HIT
        elif struck and struck.lands and kind in FALLS:
            struck.finishes = kind
        elif last and kind in VERDICTS and (last.attacker, last.target) == (piece, target):
            last.finishes = "dies" if kind == "kills" else kind
        else:
            record.happenings.append(Happening(time, kind, event))
            # Only armour giving way, or the like, comes between a blow and its effects.
            last = struck if kind == "gives-way" else None
    return record
