"""Locking a round, and everything that the GM can do to its exchange before committing.

`number` is always the round that the sender had before them, if they said.
"""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec.structs import replace

from campaigns.core.viewers import Viewer
from combat.actions.changing import amend, changing, freeze, play_ahead, round_is_over
from combat.actions.clocks import start_clock
from combat.actions.later_rounds import give_fresh_dice, rounds_after, set_tempo
from combat.display.exchanges import placed_ruling_in_words, with_its_round
from combat.display.narration import narration
from combat.display.words import override_in_words
from combat.fight import Fight
from combat.models import Encounter
from combat.previews import Preview, place_in, round_and_place
from engine.rounds.events import EventRoll
from engine.rounds.exchanges import Tempo
from engine.rounds.inputs import Override, Ruling
from engine.rounds.state import State
from engine.words import Text
from web.refusals import Refusal
from web.stored import dump

_WORDINGS_TRIED = 5


def lock_round(viewer: Viewer, encounter: Encounter, rounds: int | None = None, number: int | None = None) -> None:
    """Close declarations for the GM's preview. That is recorded, and the sheets frozen, before any die is shown.

    `rounds` is the tempo for this exchange. Without it one round is played, or a locked exchange stays as it is.
    """
    viewer.require_gm()
    with changing(viewer, encounter, public=True, number=number) as fight:
        tempo = fight.tempo
        if fight.round.locked and rounds and rounds != tempo.rounds:
            change, only_adds = {"old": tempo.rounds, "new": rounds}, rounds > tempo.rounds and tempo.at_least == 1
            amend(viewer, fight, lambda: _("Tempo: %(old)d → %(new)d") % change, is_note=only_adds)
            set_tempo(fight, Tempo(rounds))
        close_declarations(fight, rounds or 1)


def close_declarations(fight: Fight, rounds: int) -> None:
    """Lock the round, within `changing`. One that is locked already keeps its tempo."""
    current = fight.round
    if not current.locked:
        set_tempo(fight, Tempo(rounds))
    if not current.frozen:
        freeze(fight)
    current.locked = True
    current.previewed_at = current.previewed_at or timezone.now()
    current.save(update_fields=["locked", "previewed_at"])


def set_length(viewer: Viewer, encounter: Encounter, rounds: int, number: int | None = None) -> None:
    """Make the previewed exchange that many rounds long: cut it back, or play one more past where it stopped.

    Playing on hides nothing, since the GM has yet to see that round's dice. A cut is a change like any other.
    """
    viewer.require_gm()
    play_ahead(encounter)
    with changing(viewer, encounter, number=number) as fight:
        preview, tempo = _require_preview(fight), fight.tempo
        played, last = len(preview.rounds), preview.rounds[-1].title
        if 0 < rounds < played:
            kept = preview.rounds[rounds - 1].title
            amend(viewer, fight, lambda: _("Cut back from %(last)s to %(kept)s.") % _said(last=last, kept=kept))
            set_tempo(fight, replace(tempo, at_least=min(tempo.at_least, rounds), at_most=rounds))
        elif rounds == played + 1 and preview.can_go_on:
            amend(viewer, fight, lambda: _("Played on after %(last)s.") % _said(last=last), is_note=True)
            set_tempo(fight, replace(tempo, at_least=rounds, at_most=rounds))
        elif rounds != played:
            raise Refusal(_("The exchange cannot be played to that round."), "rounds")


def _said(**titles: Text) -> dict[str, str]:
    return {name: title.say(get_language()) for name, title in titles.items()}


def reopen_round(viewer: Viewer, encounter: Encounter, number: int | None = None) -> None:
    """Open declarations again. Players could act to suit dice that they have seen, so those rounds get fresh ones."""
    viewer.require_gm()
    with changing(viewer, encounter, number=number) as fight:
        current = fight.round
        if not current.locked:
            return
        seen = [each for each in (current, *rounds_after(fight, current.number)) if each.dice_seen]
        amend(
            viewer,
            fight,
            lambda: _("Declarations were reopened, with fresh dice.") if seen else _("Declarations were reopened."),
        )
        give_fresh_dice(fight, seen)
        current.locked = False
        current.frozen = None
        current.save(update_fields=["locked", "frozen"])
        start_clock(viewer.campaign, current)


def refresh_sheets(viewer: Viewer, encounter: Encounter, number: int | None = None) -> None:
    """Freeze a locked round again, on the sheets and house rules as they are now."""
    viewer.require_gm()
    with changing(viewer, encounter, number=number) as fight:
        if not fight.is_previewed:
            raise Refusal(_("Preview the round first."))
        amend(viewer, fight, lambda: _("The round was played again on the sheets as they are now."))
        freeze(fight)


def reword(viewer: Viewer, encounter: Encounter, number: int | None = None) -> None:
    """Draft the same facts in other words. No die changes, so it is no amendment."""
    viewer.require_gm()
    play_ahead(encounter)
    with changing(viewer, encounter, number=number) as fight:
        _require_preview(fight)
        current, draft = fight.round, narration(fight)
        # A short passage can come out the same by chance.
        later = range(current.wording + 1, current.wording + 1 + _WORDINGS_TRIED)
        current.wording = next((each for each in later if narration(fight, each) != draft), later[-1])
        current.save(update_fields=["wording"])


def set_deadline(viewer: Viewer, encounter: Encounter, deadline: datetime | None, number: int | None = None) -> None:
    viewer.require_gm()
    with changing(viewer, encounter, number=number) as fight:
        fight.round.deadline = deadline
        fight.round.save(update_fields=["deadline"])


def roll_at(fight: Fight, address: str) -> EventRoll | None:
    """Return the preview's roll at that address, if it still happens."""
    events = fight.resolution.events if fight.resolution else ()
    return next((shown for event in events for shown in event.rolls if shown.address == address), None)


def locate(fight: Fight, place: str, number: int | None) -> tuple[int, str]:
    """Return the round that a roll's address or a ruling's moment is in, and its name within the open exchange.

    A place that does not say which round it is in is in round `number`, or else in the open one.
    """
    first = fight.round.number
    its_round, bare = round_and_place(place, first=first if number is None else number)
    if min(its_round, first if number is None else number) < first:
        raise round_is_over()
    return its_round, place_in(its_round, bare, first=first)


def set_override(viewer: Viewer, encounter: Encounter, override: Override, number: int | None = None) -> None:
    """Replace the override at an address, in any round of the exchange. One that changes nothing removes it."""
    viewer.require_gm()
    play_ahead(encounter)
    with changing(viewer, encounter) as fight:
        its_round, address = locate(fight, override.address, number)
        _require_preview(fight)
        override, shown = replace(override, address=address), roll_at(fight, address)
        others = [each for each in fight.sent.overrides if each.address != address]
        if override.faces or override.modifier or override.outcome:
            if shown is None:
                raise Refusal(_("That roll no longer happens."), "address")
            _check_faces(shown, override)
            others.append(override)
        elif len(others) == len(fight.sent.overrides):
            return

        def say() -> str:
            change = " → ".join((_roll_in_words(shown), override_in_words(override) or _("as rolled")))
            return with_its_round(fight, its_round, change)

        amend(viewer, fight, say)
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


def states_around(fight: Fight, number: int) -> list[State]:
    """Return the state before a round of the exchange, and the one after it if the preview gets that far."""
    previewed = fight.preview.round(number) if fight.preview else None
    if previewed:
        return [state for state in (previewed.played.before, previewed.played.resolution.state) if state]
    if number != fight.round.number:
        raise Refusal(_("The exchange does not reach that round."), "round")
    return [fight.state]


def add_ruling(viewer: Viewer, encounter: Encounter, ruling: Ruling, number: int | None = None) -> None:
    """Add a ruling to round `number` of the exchange, or else to the open round."""
    viewer.require_gm()
    play_ahead(encounter)
    with changing(viewer, encounter) as fight:
        its_round, moment = locate(fight, ruling.moment, number)
        _check_ruling(fight, ruling, states_around(fight, its_round))
        ruling = replace(ruling, moment=moment)
        amend(viewer, fight, lambda: _("Ruling: %(ruling)s") % {"ruling": placed_ruling_in_words(fight, ruling)})
        fight.round.rulings = dump([*fight.sent.rulings, ruling])
        fight.round.save(update_fields=["rulings"])


def _check_ruling(fight: Fight, ruling: Ruling, states: Sequence[State]) -> None:
    if fight.stored.find(ruling.piece) is None:
        raise Refusal(_("Choose who it applies to."), "piece")
    if ruling.moment not in ("start", "end", *(piece.id for piece in fight.rules.declarers(states[0]))):
        raise Refusal(_("Choose when it applies."), "moment")
    if ruling.track not in ("", *(track.value for track in fight.rules.tracks())):
        raise Refusal(_("There is no such track."), "track")
    if (ruling.rounds or ruling.modifier or ruling.stops) and not ruling.condition:
        raise Refusal(_("Give the condition a name."), "condition")
    if ruling.lift and not any(state.piece(ruling.piece).effect(ruling.lift) for state in states):
        raise Refusal(_("They do not have that condition."), "lift")
    if not (ruling.harm or ruling.condition or ruling.lift):
        raise Refusal(_("A ruling needs damage, healing or a condition."))


def remove_ruling(viewer: Viewer, encounter: Encounter, index: int, number: int | None = None) -> None:
    """Withdraw a ruling, by its place among those of the whole exchange."""
    viewer.require_gm()
    play_ahead(encounter)
    with changing(viewer, encounter, number=number) as fight:
        rulings = list(fight.sent.rulings)
        if 0 <= index < len(rulings):
            ruling = rulings.pop(index)
            amend(
                viewer,
                fight,
                lambda: _("Ruling withdrawn: %(ruling)s") % {"ruling": placed_ruling_in_words(fight, ruling)},
            )
            fight.round.rulings = dump(rulings)
            fight.round.save(update_fields=["rulings"])


def _require_preview(fight: Fight) -> Preview:
    if fight.preview is None:
        raise Refusal(_("Preview the round first."))
    return fight.preview
