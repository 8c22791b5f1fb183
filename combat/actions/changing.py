"""What every change to a fight goes through: the lock, the record, the pending question and the notices."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.core import live
from campaigns.core.access.scenes import can_read
from campaigns.core.locking import lock
from campaigns.core.viewers import Viewer, everyone_in
from campaigns.models import Campaign, Scene
from campaigns.pace.access import pace_of
from campaigns.pace.actions.reminders import set_alarm, update_reminders
from combat.access.encounters import player_of, question_for, tells_of_amendments, visible_state
from combat.display.roster import pieces_for
from combat.display.words import in_both_languages
from combat.fight import Fight, encounter_with_id
from combat.models import Amendment, Encounter
from combat.models.clocks import RoundClock
from engine.rounds.state import State
from web.refusals import Refusal
from web.stored import dump


def reloaded(encounter: Encounter) -> Fight:
    """Read the fight again from the database."""
    return Fight(*encounter_with_id(encounter.id))


@contextmanager
def changing(
    viewer: Viewer, encounter: Encounter, *, public: bool = False, running: bool = True, number: int | None = None
) -> Iterator[Fight]:
    """Lock the campaign, yield the fight as it then stands, and afterwards tell those who should know of the change.

    Unless the change is `public`, a player is told only if what they can see has changed. With `running`, a fight that
    is over is refused. `number` is the open round as the sender saw it, if they said.
    """
    viewer.require_play()
    with transaction.atomic():
        lock(viewer.campaign)
        fight = reloaded(encounter)
        if running and not fight.encounter.running:
            raise Refusal(_("This fight is over."))
        if number not in (None, fight.round.number):
            raise Refusal(_("That round is over. Read what has happened since, and try again."))
        scene, was_running = fight.encounter.scene, fight.encounter.running
        watchers = [] if public else _non_gm_readers(viewer.campaign, scene)
        before = {watcher.user.id: _fingerprint(watcher, fight) for watcher in watchers}
        yield fight
        after = reloaded(encounter)
        keep_question(viewer, after)
        unaware = {each.user.id for each in watchers if _fingerprint(each, after) == before[each.user.id]}
        live.announce(viewer.campaign, lambda other: other.user.id not in unaware and can_read(other, scene))
        if after.encounter.running == was_running:
            update_reminders(viewer.campaign, "rounds", actor=viewer)
        else:
            # Other things can wait on a fight's end, such as a battle's aftermath.
            update_reminders(viewer.campaign, actor=viewer)
        if pace_of(viewer.campaign).self_commit:
            set_alarm(viewer.campaign)


def amend(viewer: Viewer, fight: Fight, say: Callable[[], str]) -> None:
    """Put a change on the record, if the GM has seen this round's dice. `say` is called once for each language."""
    if fight.round.previewed_at:
        Amendment.objects.create(round=fight.round, by=viewer.user, stored_text=dump(in_both_languages(say)))


def store_state(fight: Fight, state: State) -> None:
    fight.encounter.stored_state = fight.storable(state)
    fight.encounter.save(update_fields=["stored_state"])


def freeze(fight: Fight) -> None:
    """Store on the round the sheets and house rules that it is played with, so that later edits do not change it."""
    sheets = {piece: fight.live_state.piece(piece).sheet for piece in fight.sheets}
    fight.round.frozen = dump(
        {"sheets": sheets, "house_rules": fight.campaign.house_rules, "players": sorted(fight.live_players)}
    )
    fight.round.save(update_fields=["frozen"])


def keep_question(viewer: Viewer, fight: Fight) -> None:
    """Store the question that the round stops for, so that a player's page can ask it without playing the round."""
    question = fight.resolution.question if fight.resolution else None
    if dump(question) != fight.round.question:
        fight.round.question = dump(question)
        if question and player_of(viewer, fight, fight.stored.piece(question.piece)):
            fight.round.dice_seen = True
        fight.round.save(update_fields=["question", "dice_seen"])
        RoundClock.objects.update_or_create(round=fight.round, defaults={"asked_at": timezone.now()})


def _non_gm_readers(campaign: Campaign, scene: Scene) -> list[Viewer]:
    return [member for member in everyone_in(campaign) if not member.is_gm and can_read(member, scene)]


def _fingerprint(viewer: Viewer, fight: Fight) -> tuple[object, ...]:
    """Gather all that the viewer can see of the fight, to compare before and after a change."""
    known, current = visible_state(viewer, fight), fight.round
    amended = tells_of_amendments(viewer) and current.amendments.exists()
    setting = [fight.stored.marks.get(field.key) for field in fight.rules.settings()]
    board = (known.board, [piece.square for piece in known.pieces]) if known.board else None
    phase = (fight.encounter.name, fight.encounter.running, current.number, current.locked, current.deadline)
    return pieces_for(viewer, fight), board, phase, amended, setting, question_for(viewer, fight)
