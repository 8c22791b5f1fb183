"""Downtime's arithmetic in the book."""

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.access.viewers import Viewer
from campaigns.book.arithmetic import Arithmetic, Step, arithmetic_of
from characters.access.downtime import onlooker_of, tells_of_replanning
from characters.actions.downtime import POST_KIND
from characters.models.downtime import Downtime
from engine.rounds.events import seen_by


def downtime_arithmetic(viewer: Viewer, post_id: str) -> Arithmetic | None:
    if (downtime := Downtime.objects.filter(post=post_id).first()) is None:
        return None
    steps = [
        Step(event.message.say(get_language()), [(shown.roller, shown.roll) for shown in event.rolls])
        for event in seen_by(downtime.events, onlooker_of(viewer))
        if event.rule
    ]
    return Arithmetic(_("Downtime"), steps, tells_of_replanning(viewer, downtime))


arithmetic_of[POST_KIND] = downtime_arithmetic
