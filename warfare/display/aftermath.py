"""The aftermath for one reader. The GM previews it; once applied, each house reads its own share."""

from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.models import random_id
from campaigns.core.viewers import Viewer
from campaigns.markup.tags import literal
from campaigns.posts.display.chips import chip
from combat.access.encounters import tells_of_amendments
from engine.contract.story import Figure, Sentence, Subject
from engine.dice import Roll
from engine.narration.wording import Wording
from engine.systems.d6 import war
from engine.values import word
from engine.words import Text, text
from warfare.access.battles import rules_of
from warfare.access.houses import keeps
from warfare.aftermath import PendingAftermath
from warfare.display.houses import resource_label, signed, unit_icon
from warfare.models import House

_SURVIVAL = text("war.survival-roll")


@dataclass(frozen=True)
class FateLine:
    """What became of one unit."""

    name: str
    icon: str
    condition: str
    outcome: str
    lost: bool
    roll: Roll | None

    @property
    def chip(self) -> str:
        return _chip(replace(self.roll, label=_SURVIVAL)) if self.roll else ""


@dataclass(frozen=True)
class ShareView:
    """What one house gains and loses."""

    house: House
    won: bool
    glory: int
    changes: list[tuple[str, bool]]
    rolls: tuple[Roll, ...]
    fates: list[FateLine]
    forts_lost: list[str]
    # What the house will have tied up beyond what it has, such as Power after promotions.
    overdrawn: list[str]

    @property
    def chips(self) -> list[SafeString]:
        return [_chip(roll) for roll in self.rolls]


def training_name(training: str) -> str:
    return text(f"war.training-{training}").say(get_language())


def shares_for(viewer: Viewer, pending: PendingAftermath) -> list[ShareView]:
    """Return the shares that the viewer may read: both for the GM, and a player's own once it is applied."""
    return [
        _share_view(pending, side)
        for side, army in pending.armies.items()
        if viewer.is_gm or (pending.settlement and keeps(viewer, army.house))
    ]


def _share_view(pending: PendingAftermath, side: str) -> ShareView:
    aftermath = pending.aftermath
    share = aftermath.shares[side]
    return ShareView(
        house=pending.armies[side].house,
        won=side == aftermath.winner,
        glory=share.glory,
        changes=signed(pending.houses[side].actual(share.changes)),
        rolls=share.rolls,
        fates=[_fate_line(fate) for fate in share.fates],
        forts_lost=[fort.name for fort in pending.houses[side].forts if fort.id in aftermath.forts_lost],
        overdrawn=_overdrawn(pending, side),
    )


def _overdrawn(pending: PendingAftermath, side: str) -> list[str]:
    after = pending.settlement.after if pending.settlement else war.settle(pending.aftermath, pending.houses)
    warning = _("The house is left with %(amount)s more %(resource)s tied up than it has, and can commit no more.")
    return [
        warning % {"amount": war.amount_in_words(-free), "resource": resource_label(key)}
        for key, free in war.unspent(rules_of(pending.fight).catalogues, after[side]).items()
        if free < 0
    ]


def headlines_for(viewer: Viewer, pending: PendingAftermath) -> list[str]:
    """Return the headlines that the viewer may read. Until it is applied, players know only who won."""
    return headlines(pending) if viewer.is_gm or pending.settlement else [verdict(pending)]


def tells_of_amending(viewer: Viewer, pending: PendingAftermath) -> bool:
    """Say whether the viewer is told that the GM amended this aftermath."""
    return bool(viewer.is_gm or pending.settlement) and tells_of_amendments(viewer) and pending.amended


def headlines(pending: PendingAftermath) -> list[str]:
    """What everyone learns once it is applied."""
    aftermath, prize = pending.aftermath, pending.prize
    lines = [verdict(pending)]
    if prize and not pending.awaits_choice:
        names = {"house": pending.armies[aftermath.winner].house.name, "domain": prize.name}
        kept = _("%(house)s takes %(domain)s, and must garrison it for %(months)d months.")
        left = _("%(house)s marches away, and leaves %(domain)s to its owners.")
        lines.append((kept if aftermath.domain else left) % (names | {"months": aftermath.garrison_months}))
    return lines + [_("%(name)s lies among the dead.") % {"name": name} for name in _dead_leaders(pending)]


def _dead_leaders(pending: PendingAftermath) -> list[str]:
    shares = pending.aftermath.shares.values()
    return [pending.fight.stored.piece(key).name for share in shares for key in share.dead_leaders]


def verdict(pending: PendingAftermath) -> str:
    if not (winner := pending.winner):
        return _("Neither side has won.")
    return _("The day belongs to %(name)s.") % {"name": pending.armies[winner].house.name}


def reminder(viewer: Viewer, pending: PendingAftermath) -> dict[str, object]:
    """Return the context of the panel that stands in the scene until the aftermath is applied."""
    chooser = pending.choosing_player
    return {
        "encounter": pending.fight.encounter,
        "verdict": verdict(pending),
        "prize": pending.prize.name if pending.prize else "",
        "yours_to_choose": chooser is not None and chooser == viewer.user.id,
        "yours_to_apply": chooser is None and viewer.is_gm,
    }


def proclamation(pending: PendingAftermath) -> str:
    """The first draft of the post that goes with the aftermath. It tells what the headlines do."""
    aftermath, fight = pending.aftermath, pending.fight
    houses: dict[str, Subject] = {
        "a" if side == pending.winner else "b": (Figure(army.house.name),) for side, army in pending.armies.items()
    }
    kinds = ("aftermath-won", "aftermath-lost") if pending.winner else ("aftermath-drawn",)
    sentences = [Sentence((kind,), houses) for kind in kinds]
    if pending.prize and not pending.awaits_choice:
        terms = {"domain": Text.plain(pending.prize.name), "months": Text.plain(str(aftermath.garrison_months))}
        sentences.append(Sentence(("aftermath-kept" if aftermath.domain else "aftermath-left",), houses | terms))
    if dead := _dead_leaders(pending):
        sentences.append(Sentence(("aftermath-dead",), {"a": tuple(map(Figure, dead))}))
    return literal(Wording(fight.campaign.language, seed=fight.encounter.id).paragraph(sentences))


def fate_in_words(fate: war.Fate) -> str:
    if fate.lost:
        return _("Struck off the roster")
    training = " → ".join(map(training_name, dict.fromkeys((word(fate.sheet, "training"), fate.training))))
    earned = text("war.earned-ranks").say(get_language())
    return f"{training} · {earned} +{fate.earned_ranks}" if fate.earned_ranks else training


def _fate_line(fate: war.Fate) -> FateLine:
    outcome = fate_in_words(fate)
    return FateLine(fate.name, unit_icon(fate.sheet), fate.condition.say(get_language()), outcome, fate.lost, fate.roll)


def _chip(roll: Roll) -> SafeString:
    return chip(f"roll-{random_id()}", roll)
