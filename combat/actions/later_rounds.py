"""The rounds after the open one: giving them secrets, keeping their dice honest, and what an undo leaves in them."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer
from combat.actions.changing import amend
from combat.fight import Fight
from combat.models import Declaration, Round
from combat.models.rounds import round_secret
from combat.previews import round_and_place
from engine.rounds.exchanges import MOST_ROUNDS, Tempo
from web.stored import dump


def set_tempo(fight: Fight, tempo: Tempo) -> None:
    """Store how far the exchange plays on. Every round that it could reach gets its secret before any is played."""
    current = fight.round
    current.tempo = dump(tempo)
    current.save(update_fields=["tempo"])
    if tempo != Tempo():
        numbers = range(current.number + 1, current.number + MOST_ROUNDS)
        rounds = [Round(encounter=fight.encounter, number=number) for number in numbers]
        Round.objects.bulk_create(rounds, ignore_conflicts=True)


def rounds_after(fight: Fight, number: int) -> list[Round]:
    return list(Round.objects.filter(encounter=fight.encounter, number__gt=number).order_by("number"))


def give_fresh_dice(fight: Fight, rounds: Iterable[Round]) -> None:
    """Give rounds new secrets, and drop the overrides and answers that belonged to the old ones."""
    current, numbers = fight.round, set()
    for each in rounds:
        each.secret, each.dice_seen = round_secret(), False
        if each is not current:
            each.overrides, each.answers = [], {}
        each.save(update_fields=["secret", "dice_seen", "overrides", "answers"])
        numbers.add(each.number)

    def stands(address: str) -> bool:
        return round_and_place(address, first=current.number)[0] not in numbers

    current.overrides = dump([each for each in fight.sent.overrides if stands(each.address)])
    current.answers = {address: choice for address, choice in current.answers.items() if stands(address)}
    current.save(update_fields=["overrides", "answers"])


def open_next_round(viewer: Viewer, fight: Fight, number: int) -> Round:
    """Get round `number` ready to follow the exchange that is being committed, and return it.

    A round that only the GM has previewed keeps its dice. One that players have seen something of, in a question or
    in a result since undone, gets fresh ones if they are now to declare for it: otherwise they could act to suit.
    """
    Round.objects.get_or_create(encounter=fight.encounter, number=number)
    if fight.round.commits:
        _carry_declarations(fight, number)
    later = rounds_after(fight, number - 1)
    if not later[0].locked and (seen := [each for each in later if each.dice_seen]):
        amend(viewer, fight, lambda: _("Rounds that players had seen something of were left out, and get fresh dice."))
        give_fresh_dice(fight, seen)
    return later[0]


def _carry_declarations(fight: Fight, number: int) -> None:
    """After an undo, move what was sent for "the next round" to round `number`, which is now the next.

    The rounds after that, if more than one exchange was undone, move with it.
    """
    later = rounds_after(fight, fight.round.number)
    declared = set(Declaration.objects.filter(round__in=later).values_list("round", flat=True))
    begun = [each for each in later if each.locked or each.id in declared or each.rulings]
    if not begun or begun[0].number == number:
        return
    shift = number - begun[0].number
    # In this order, each lands on a round that has already been emptied.
    for source in reversed(begun) if shift > 0 else begun:
        target, _created = Round.objects.get_or_create(encounter=fight.encounter, number=source.number + shift)
        Declaration.objects.filter(round=source).update(round=target)
        opening = [each for each in source.sent_rulings if round_and_place(each.moment, first=0)[0] == 0]
        Round.objects.filter(id=target.id).update(rulings=dump(opening))
        Round.objects.filter(id=source.id).update(locked=False, frozen=None, rulings=[], overrides=[], answers={})
