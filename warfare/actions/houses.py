"""Changing houses. Every change to a house's sheet is written with a line in its ledger."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypedDict, Unpack

from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec.structs import replace

from accounts.models import random_id
from campaigns.core import live
from campaigns.core.locking import lock
from campaigns.core.open_text import refuse_secrets
from campaigns.core.viewers import Viewer
from combat.display.words import in_both_languages
from engine.dice import SecureDice
from engine.systems.d6 import war
from engine.values import Values
from warfare.access.houses import keeps, units_at_war, war_rules
from warfare.models import Army, House, LedgerEntry
from warfare.models.houses import Tincture
from web.refusals import Refusal
from web.stored import dump


class HouseDetails(TypedDict, total=False):
    name: str
    description: str
    emblem: str
    colour: int
    holder_id: str | None


def next_tincture(viewer: Viewer) -> int:
    """Return the colour to suggest for the campaign's next house."""
    return Tincture.values[viewer.campaign.houses.count() % len(Tincture)]


@transaction.atomic
def found_house(viewer: Viewer, resources: Mapping[str, float], **details: Unpack[HouseDetails]) -> House:
    """Create a house, rolling each resource that is not given."""
    viewer.require_gm()
    lock(viewer.campaign)
    _check_holder(viewer, details)
    details.setdefault("colour", next_tincture(viewer))
    house = House.objects.create(campaign=viewer.campaign, **details)
    rolled_sheet, _rolls = war.roll_house(SecureDice())
    sheet = _checked(war.set_resources(rolled_sheet, resources))
    rolled = len(resources) < len(war.RESOURCES)
    write_house(viewer, house, sheet, lambda: _("Founded, on a roll of the dice") if rolled else _("Founded"))
    live.announce(viewer.campaign)
    return house


def describe_house(viewer: Viewer, house: House, **details: Unpack[HouseDetails]) -> None:
    """Change a house's public details. Only the GM can change its holder."""
    if "holder_id" in details:
        viewer.require_gm()
    with _changing(viewer, house) as current:
        _check_holder(viewer, details)
        refuse_secrets(**details)
        House.objects.filter(id=current.id).update(**details)
        live.announce(viewer.campaign)


def delete_house(viewer: Viewer, house: House) -> None:
    viewer.require_gm()
    with _changing(viewer, house) as current:
        if Army.objects.filter(house=current).exists():
            raise Refusal(_("This house has a part in a battle, so it stays."))
        current.delete()
        live.announce(viewer.campaign)


def adjust_house(
    viewer: Viewer, house: House, changes: Mapping[str, float], glory: int = 0, months: int = 0, reason: str = ""
) -> None:
    """Add to a house's resources and glory, or take from them, and let months of garrison duty go by."""
    viewer.require_gm()

    def say() -> str:
        passed = ngettext("%(count)d month passes", "%(count)d months pass", months) % {"count": months}
        return reason or (passed if months else _("Adjusted by the GM"))

    with _changing(viewer, house) as current:
        before = current.sheet
        sheet = _checked(war.set_resources(before, {key: before.amount(key) + by for key, by in changes.items()}))
        if sheet.glory + glory < 0:
            raise Refusal(_("Glory cannot fall below 0."), "glory")
        write_house(viewer, current, war.months_pass(replace(sheet, glory=sheet.glory + glory), months), say)


def unit_deal(viewer: Viewer, house: House, name: str, values: Values, unit_id: str = "") -> war.Deal:
    """Work out what saving a unit would cost, without saving it. `values` are laid over the sheet that it has."""
    sheet = house.sheet
    old = unit_of(house, unit_id).sheet if unit_id else {}
    unit = war.RosterUnit(unit_id or random_id(), name.strip(), old | values)
    return war.save_unit(war_rules(viewer.campaign).catalogues, sheet, unit)


def unit_of(house: House, unit_id: str) -> war.RosterUnit:
    if (unit := next((unit for unit in house.sheet.units if unit.id == unit_id), None)) is None:
        raise Http404
    return unit


def save_unit(viewer: Viewer, house: House, name: str, values: Values, unit_id: str = "") -> str:
    """Raise a unit, or train and equip the one with that id. Returns its id."""
    with _changing(viewer, house) as current:
        _require_at_home(current, unit_id)
        sheet = _checked(unit_deal(viewer, current, name, values, unit_id))
        write_house(
            viewer,
            current,
            sheet,
            lambda: (_("%(name)s: trained or equipped") if unit_id else _("%(name)s: raised")) % {"name": name},
        )
        return unit_id or sheet.units[-1].id


def disband_unit(viewer: Viewer, house: House, unit_id: str) -> None:
    with _changing(viewer, house) as current:
        name = unit_of(current, unit_id).name
        _require_at_home(current, unit_id)
        write_house(
            viewer, current, war.disband(current.sheet, unit_id), lambda: _("%(name)s: disbanded") % {"name": name}
        )


def add_domain(viewer: Viewer, house: House, name: str, lands: float, settlement: bool = False) -> str:
    domain = war.Domain(random_id(), name, lands, settlement)
    with _changing(viewer, house) as current:
        sheet = _checked(war.add_domain(war_rules(viewer.campaign).catalogues, current.sheet, domain))
        write_house(viewer, current, sheet, lambda: _("%(name)s: a new domain") % {"name": name})
    return domain.id


def add_fort(viewer: Viewer, house: House, name: str, kind: str, domain: str = "") -> str:
    fort = war.Holding(random_id(), name, kind, domain)
    with _changing(viewer, house) as current:
        sheet = _checked(war.add_fort(war_rules(viewer.campaign).catalogues, current.sheet, fort))
        write_house(viewer, current, sheet, lambda: _("%(name)s: a new fort") % {"name": name})
    return fort.id


def holding_name(house: House, holding_id: str) -> str:
    sheet = house.sheet
    names = {domain.id: domain.name for domain in sheet.domains} | {fort.id: fort.name for fort in sheet.forts}
    if holding_id not in names:
        raise Http404
    return names[holding_id]


def abandon_holding(viewer: Viewer, house: House, holding_id: str) -> None:
    """Give up a domain or a fort. Only the GM can, or a player could give up a domain on the eve of losing it."""
    viewer.require_gm()
    with _changing(viewer, house) as current:
        name, sheet = holding_name(current, holding_id), war.abandon(current.sheet, holding_id)
        write_house(viewer, current, sheet, lambda: _("%(name)s: given up") % {"name": name})


def write_house(viewer: Viewer, house: House, sheet: war.House, say: Callable[[], str]) -> None:
    """Store a house's new sheet, with a line in its ledger. `say` words that line, and is called for each language.

    The caller holds the campaign's lock, and read the house under it.
    """
    before, catalogues = house.sheet, war_rules(viewer.campaign).catalogues
    if sheet == before:
        return
    had, has = war.unspent(catalogues, before), war.unspent(catalogues, sheet)
    changes = {key: sheet.amount(key) - before.amount(key) for key in war.RESOURCES}
    tied = {key: changes[key] + had[key] - has[key] for key in war.RESOURCES}
    house.stored_sheet = dump(sheet)
    house.save(update_fields=["stored_sheet"])
    LedgerEntry.objects.create(
        house=house,
        by=viewer.user,
        stored_text=dump(in_both_languages(say)),
        changes={key: amount for key, amount in changes.items() if amount},
        tied={key: amount for key, amount in tied.items() if amount},
        glory=sheet.glory - before.glory,
    )
    live.announce(viewer.campaign, lambda other: keeps(other, house))


@contextmanager
def _changing(viewer: Viewer, house: House) -> Iterator[House]:
    """Lock the campaign and yield the house as it then stands, if the viewer keeps it."""
    viewer.require_play()
    with transaction.atomic():
        lock(viewer.campaign)
        if (current := House.objects.filter(id=house.id).first()) is None or not keeps(viewer, current):
            raise Http404
        yield current


def _checked(deal: war.Deal) -> war.House:
    """Return the house after a deal, or refuse with the deal's problems."""
    Refusal.check(deal.problems)
    return deal.house


def _check_holder(viewer: Viewer, details: HouseDetails) -> None:
    if (holder := details.get("holder_id")) and holder not in viewer.all_personas:
        raise Refusal(_("One of those characters is not in this campaign."), "holder_id")


def _require_at_home(house: House, unit_id: str) -> None:
    if unit_id in units_at_war(house):
        raise Refusal(_("This unit is away at a battle until its aftermath is applied."))
