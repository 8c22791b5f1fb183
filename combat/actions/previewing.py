"""Locking a round, and everything that the GM can do to it before committing."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer
from combat.actions.changing import amend, changing, freeze
from combat.actions.clocks import start_clock
from combat.display.words import override_in_words, ruling_in_words
from combat.fight import Fight
from combat.models import Encounter
from combat.models.rounds import round_secret
from engine.rounds.events import EventRoll
from engine.rounds.inputs import Override, Ruling
from web.refusals import Refusal
from web.stored import dump


def lock_round(viewer: Viewer, encounter: Encounter) -> None:
    """Close declarations for the GM's preview. That is recorded, and the sheets frozen, before any die is shown."""
    viewer.require_gm()
    with changing(viewer, encounter, public=True) as fight:
        if not fight.round.frozen:
            freeze(fight)
        fight.round.locked = True
        fight.round.previewed_at = fight.round.previewed_at or timezone.now()
        fight.round.save(update_fields=["locked", "previewed_at"])


def reopen_round(viewer: Viewer, encounter: Encounter) -> None:
    """Open declarations again. If players have seen the dice they could act to suit, so the round gets fresh ones."""
    viewer.require_gm()
    with changing(viewer, encounter) as fight:
        current, fresh = fight.round, fight.round.dice_seen
        if not current.locked:
            return
        amend(
            viewer,
            fight,
            lambda: _("Declarations were reopened, with fresh dice.") if fresh else _("Declarations were reopened."),
        )
        if fresh:
            current.secret = round_secret()
            current.dice_seen = False
            current.overrides = []
            current.answers = {}
        current.locked = False
        current.frozen = None
        current.save()
        start_clock(viewer.campaign, current)


def refresh_sheets(viewer: Viewer, encounter: Encounter) -> None:
    """Freeze a locked round again, on the sheets and house rules as they are now."""
    viewer.require_gm()
    with changing(viewer, encounter) as fight:
        _require_preview(fight)
        amend(viewer, fight, lambda: _("The round was played again on the sheets as they are now."))
        freeze(fight)


def set_deadline(viewer: Viewer, encounter: Encounter, deadline: datetime | None) -> None:
    viewer.require_gm()
    with changing(viewer, encounter) as fight:
        fight.round.deadline = deadline
        fight.round.save(update_fields=["deadline"])


def roll_at(fight: Fight, address: str) -> EventRoll | None:
    """Return the preview's roll at that address, if it still happens."""
    events = fight.resolution.events if fight.resolution else ()
    return next((shown for event in events for shown in event.rolls if shown.address == address), None)


def set_override(viewer: Viewer, encounter: Encounter, override: Override) -> None:
    """Replace the override at an address. One that changes nothing removes it."""
    viewer.require_gm()
    with changing(viewer, encounter) as fight:
        _require_preview(fight)
        others = [each for each in fight.inputs.overrides if each.address != override.address]
        shown = roll_at(fight, override.address)
        if override.faces or override.modifier or override.outcome:
            if shown is None:
                raise Refusal(_("That roll no longer happens."), "address")
            _check_faces(shown, override)
            others.append(override)
        elif len(others) == len(fight.inputs.overrides):
            return
        amend(viewer, fight, lambda: " → ".join((_roll_in_words(shown), override_in_words(override) or _("as rolled"))))
        fight.round.overrides = dump(others)
        fight.round.save(update_fields=["overrides"])


def _check_faces(shown: EventRoll, override: Override) -> None:
    for index, face in override.faces.items():
        sides = shown.roll.dice[index].sides if 0 <= index < len(shown.roll.dice) else None
        if sides is None or face not in (range(1, sides + 1) if sides else (-1, 0, 1)):
            raise Refusal(_("Die %(number)d cannot show %(face)d.") % {"number": index + 1, "face": face}, "faces")


def _roll_in_words(shown: EventRoll | None) -> str:
    if shown is None:
        return _("A roll that no longer happens")
    roll = shown.roll
    faces = " ".join(str(die.face) for die in roll.dice)
    return f"{shown.roller}, {roll.label.say(get_language()) if roll.label else roll.notation} [{faces}] = {roll.total}"


def add_ruling(viewer: Viewer, encounter: Encounter, ruling: Ruling) -> None:
    viewer.require_gm()
    with changing(viewer, encounter) as fight:
        if fight.stored.find(ruling.piece) is None:
            raise Refusal(_("Choose who it applies to."), "piece")
        if ruling.moment not in ("start", "end", *fight.declarers):
            raise Refusal(_("Choose when it applies."), "moment")
        if ruling.track not in ("", *(track.value for track in fight.rules.tracks())):
            raise Refusal(_("There is no such track."), "track")
        if (ruling.rounds or ruling.modifier or ruling.stops) and not ruling.condition:
            raise Refusal(_("Give the condition a name."), "condition")
        states = (fight.state, fight.resolution.state if fight.resolution else None)
        if ruling.lift and not any(state.piece(ruling.piece).effect(ruling.lift) for state in states if state):
            raise Refusal(_("They do not have that condition."), "lift")
        if not (ruling.harm or ruling.condition or ruling.lift):
            raise Refusal(_("A ruling needs damage, healing or a condition."))
        amend(viewer, fight, lambda: _("Ruling: %(ruling)s") % {"ruling": ruling_in_words(fight.state, ruling)})
        fight.round.rulings = dump([*fight.inputs.rulings, ruling])
        fight.round.save(update_fields=["rulings"])


def remove_ruling(viewer: Viewer, encounter: Encounter, index: int) -> None:
    viewer.require_gm()
    with changing(viewer, encounter) as fight:
        rulings = list(fight.inputs.rulings)
        if 0 <= index < len(rulings):
            ruling = rulings.pop(index)
            amend(
                viewer,
                fight,
                lambda: _("Ruling withdrawn: %(ruling)s") % {"ruling": ruling_in_words(fight.state, ruling)},
            )
            fight.round.rulings = dump(rulings)
            fight.round.save(update_fields=["rulings"])


def _require_preview(fight: Fight) -> None:
    if not (fight.round.locked and fight.round.frozen):
        raise Refusal(_("Preview the round first."))
