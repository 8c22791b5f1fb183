"""A round's arithmetic in the book."""

from django.utils.translation import get_language

from campaigns.access.viewers import Viewer
from campaigns.book.arithmetic import Arithmetic, arithmetic_of
from characters.hooks.book import steps_of
from combat.access.encounters import onlooker_of, tells_of_amendments, visible_results
from combat.fight import Fight
from combat.models import Encounter


def round_arithmetic(viewer: Viewer, post_id: str) -> Arithmetic | None:
    encounter = Encounter.objects.filter(rounds__results__post=post_id).first()
    result = visible_results(viewer, encounter).filter(post=post_id).first() if encounter else None
    if encounter is None or result is None:
        return None
    steps = steps_of(viewer, result.events, onlooker_of(viewer, Fight(encounter)))
    return Arithmetic(result.title.say(get_language()), steps, result.amended and tells_of_amendments(viewer))


arithmetic_of["round"] = round_arithmetic
