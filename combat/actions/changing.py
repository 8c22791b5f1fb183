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
    return Fight(*encounter_with_id(encounter.id))


@contextmanager
def changing(viewer: Viewer, encounter: Encounter, *, public: bool = False, running: bool = True) -> Iterator[Fight]:
    """Yields the fight as it stands under the lock. Unless the change is `public`, only those who can tell are told."""
    viewer.require_play()
    with transaction.atomic():
        lock(viewer.campaign)
        fight = reloaded(encounter)
        if running and not fight.encounter.running:
            raise Refusal(_("This fight is over."))
        scene, was_running = fight.encounter.scene, fight.encounter.running
        watchers = [] if public else [o for o in everyone_in(viewer.campaign) if not o.is_gm and can_read(o, scene)]
        before = [_view(watcher, fight) for watcher in watchers]
        yield fight
        after = reloaded(encounter)
        keep_question(viewer, after)
        unaware = {each.user.id for each, view in zip(watchers, before, strict=True) if view == _view(each, after)}
        live.announce(viewer.campaign, lambda other: other.user.id not in unaware and can_read(other, scene))
        # Other things can wait on a fight's end, such as a battle's aftermath.
        update_reminders(viewer.campaign, *(["rounds"] if after.encounter.running == was_running else []), actor=viewer)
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
    sheets = {piece: fight.live_state.piece(piece).sheet for piece in fight.sheets}
    fight.round.frozen = dump({"sheets": sheets, "house_rules": fight.campaign.house_rules})
    fight.round.save(update_fields=["frozen"])


def keep_question(viewer: Viewer, fight: Fight) -> None:
    """Stored, so that a player's page can ask it without playing the round."""
    question = fight.resolution.question if fight.resolution else None
    if dump(question) != fight.round.question:
        fight.round.question = dump(question)
        fight.round.dice_seen |= bool(question and player_of(viewer, fight, fight.stored.piece(question.piece)))
        fight.round.save(update_fields=["question", "dice_seen"])
        RoundClock.objects.update_or_create(round=fight.round, defaults={"asked_at": timezone.now()})


def _view(viewer: Viewer, fight: Fight) -> object:
    known, this = visible_state(viewer, fight), fight.round
    amended = tells_of_amendments(viewer) and this.amendments.exists()
    setting = [fight.stored.marks.get(field.key) for field in fight.rules.settings()]
    board = known.board and (known.board, [piece.square for piece in known.pieces])
    phase = (fight.encounter.name, fight.encounter.running, this.number, this.locked, this.deadline)
    return pieces_for(viewer, fight), board, phase, amended, setting, question_for(viewer, fight)
