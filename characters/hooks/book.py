"""Downtime's arithmetic in the book."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from campaigns.access.viewers import Viewer
from campaigns.book.arithmetic import Arithmetic, Step, arithmetic_of
from characters.access.downtime import onlooker_of, tells_of_replanning
from characters.actions.downtime import POST_KIND
from characters.models.downtime import Downtime
from characters.timeline import timeline
from engine.rounds.audience import Onlooker
from engine.rounds.events import Event


def steps_of(viewer: Viewer, events: Iterable[Event], onlooker: Onlooker) -> list[Step]:
    return [
        Step(
            line.text,
            [(shown.roller, shown.roll) for shown in line.rolls],
            [f"{owner}, {change.label}: {change.before} → {change.after}" for owner, change in line.changes],
        )
        for line in timeline(viewer.campaign, events, onlooker)
    ]


def downtime_arithmetic(viewer: Viewer, post_id: str) -> Arithmetic | None:
    if (downtime := Downtime.objects.filter(post=post_id).first()) is None:
        return None
    steps = steps_of(viewer, downtime.events, onlooker_of(viewer))
    return Arithmetic(_("Downtime"), steps, tells_of_replanning(viewer, downtime))


arithmetic_of[POST_KIND] = downtime_arithmetic
