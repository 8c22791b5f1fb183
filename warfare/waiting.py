"""What a finished battle waits for: the winner's choice, and then the GM."""

from collections.abc import Iterator

from django.db.models import Max, Prefetch
from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns.core.access.scenes import can_read
from campaigns.pace.access import Seat, Seats, Wait
from combat.fight import Fight
from warfare.access.houses import has_battles
from warfare.aftermath import PendingAftermath
from warfare.models import Army, Battle

AFTERMATHS = "aftermaths"


def waiting_aftermaths(seats: Seats) -> Iterator[tuple[Seat, Wait]]:
    """Yield what each finished battle waits for, to every seat that can read its scene."""
    campaigns = [key for key, members in seats.items() if has_battles(members[0].viewer.campaign)]
    if not campaigns:
        return
    battles = (
        Battle.objects.unsettled()
        .filter(scene__campaign__in=campaigns)
        .select_related("encounter__scene__campaign")
        .prefetch_related(Prefetch("armies", Army.objects.select_related("house__holder")))
        .annotate(ended_at=Max("encounter__rounds__opened_at"))
    )
    for battle in battles:
        if (encounter := battle.encounter) is None:
            continue
        pending = PendingAftermath(battle, Fight(encounter), {army.side: army for army in battle.armies.all()})
        readers = [seat for seat in seats[encounter.scene.campaign_id] if can_read(seat.viewer, encounter.scene)]
        chooser = pending.choosing_player
        task = _("Decide the spoils of “%(name)s”") if chooser else _("Apply the aftermath of “%(name)s”")
        url, part = reverse("aftermath", args=[encounter.id]), "choice" if chooser else "apply"
        wait = Wait(
            battle.id,
            part,
            chooser,
            task % {"name": encounter.name},
            url,
            encounter.scene,
            battle.ended_at,
            gm_can_do=True,
        )
        yield from ((seat, wait) for seat in readers)
