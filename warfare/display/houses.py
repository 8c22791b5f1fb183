"""A house's sheet in words, for those who keep it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.core.viewers import Viewer
from engine.contract.sheets import Derived
from engine.rounds.state import Piece, State
from engine.systems.d6 import war
from engine.values import Readable, number, word
from engine.words import text
from warfare.access.houses import units_at_war, war_rules
from warfare.models import House

_ICONS = {
    "archers": "bow-arrow",
    "cavalry": "chess-knight",
    "engineers": "hammer",
    "garrison": "shield",
    "guerrillas": "trees",
    "mercenaries": "coins",
    "levies": "wheat",
    "guard": "crown",
    "raiders": "axe",
    "scouts": "eye",
    "warships": "sailboat",
}
_ON_A_CARD = ("power", "discipline", "defence", "health", "armour", "melee", "missile")
_IN_BATTLE = ("movement", "range", "defence", "armour", "melee", "missile")


@dataclass(frozen=True)
class UnitCard:
    id: str
    name: str
    icon: str
    kind: str
    gear: list[str]
    figures: list[Derived]
    away: bool


def unit_icon(sheet: Readable) -> str:
    return _ICONS.get(word(sheet, "type"), "swords")


def unit_kind(rules: war.Battle, sheet: Readable) -> str:
    """Name a unit's types and, if the sheet shows it, its training."""
    types, training = rules.catalogues.unit_types, word(sheet, "training")
    names = [types[key].name for key in (word(sheet, "type"), word(sheet, "second_type")) if key in types]
    if training in war.TRAINING:
        names.append(text(f"war.training-{training}"))
    language = get_language()
    return " · ".join(name.say(language) for name in names)


def unit_gear(rules: war.Battle, sheet: Readable) -> list[str]:
    held = ((gear, number(sheet, gear.field)) for gear in rules.catalogues.gear.values() if sheet.get(gear.field))
    return [gear.name.say(get_language()) + (f" ×{count}" if count > 1 else "") for gear, count in held]


def unit_card(rules: war.Battle, unit: war.RosterUnit, *, away: bool = False) -> UnitCard:
    figures = [each for each in rules.unit_sheets.review(unit.sheet, unit.sheet).derived if each.key in _ON_A_CARD]
    sheet = unit.sheet
    return UnitCard(
        unit.id, unit.name, unit_icon(sheet), unit_kind(rules, sheet), unit_gear(rules, sheet), figures, away
    )


def figures_in_battle(rules: war.Battle, state: State, unit: Piece) -> list[tuple[str, str]]:
    """What a leader weighs before giving a unit an order, leaving out what its position adds."""
    derived = rules.unit_sheets.review(unit.sheet, unit.sheet).derived
    now = {"movement": rules.stride(state, unit), "range": rules.attack_range(state, unit)}
    figures = {each.key: each.value for each in derived} | now
    return [
        (text(f"war.figure-{key}").say(get_language()), str(figures[key])) for key in _IN_BATTLE if figures.get(key)
    ]


def resource_label(key: str) -> str:
    return war.resource_name(key).say(get_language())


def signed(amounts: Mapping[str, float]) -> list[tuple[str, bool]]:
    """Each change in words, with whether it is a gain."""
    changes = []
    for key in war.RESOURCES:
        if amount := amounts.get(key):
            sign = "+" if amount > 0 else ""
            changes.append((f"{sign}{war.amount_in_words(amount)} {resource_label(key)}", amount > 0))
    return changes


def resources(rules: war.Battle, sheet: war.House) -> list[dict[str, object]]:
    free = war.unspent(rules.catalogues, sheet)
    return [
        {
            "name": resource_label(key),
            "amount": war.amount_in_words(sheet.amount(key)),
            "free": war.amount_in_words(free[key]) if free[key] != sheet.amount(key) else "",
            "over": free[key] < 0,
        }
        for key in war.RESOURCES
    ]


def costs(rules: war.Battle, before: war.House, deal: war.Deal) -> list[tuple[str, str, str]]:
    """For each resource that a deal uses: its name, how much, and what would be left free."""
    had, has = war.unspent(rules.catalogues, before), war.unspent(rules.catalogues, deal.house)
    used = (key for key in war.RESOURCES if had[key] != has[key])
    return [
        (resource_label(key), war.amount_in_words(had[key] - has[key]), war.amount_in_words(has[key])) for key in used
    ]


def sheet_context(viewer: Viewer, house: House) -> dict[str, object]:
    """Return a house's numbers and ledger for its page. The caller checks that the viewer keeps it."""
    rules, sheet, away = war_rules(viewer.campaign), house.sheet, units_at_war(house)
    kinds, domains = rules.catalogues.forts, {domain.id: domain.name for domain in sheet.domains}
    return {
        "sheet": sheet,
        "resources": resources(rules, sheet),
        "units": [unit_card(rules, unit, away=unit.id in away) for unit in sheet.units],
        "domains": [(domain, war.amount_in_words(domain.lands)) for domain in sheet.domains],
        "forts": [(fort, kinds.get(fort.kind), domains.get(fort.domain, "")) for fort in sheet.forts],
        "ledger": [
            (entry, signed(entry.changes), [_tied_in_words(key, by) for key, by in entry.tied.items()])
            for entry in house.ledger.select_related("by")
        ],
    }


def _tied_in_words(key: str, amount: float) -> str:
    phrase = _("ties up %(amount)s %(resource)s") if amount > 0 else _("frees %(amount)s %(resource)s")
    return phrase % {"amount": war.amount_in_words(abs(amount)), "resource": resource_label(key)}
