"""Keeps the house rules from dropping a unit type, a kind of gear or a kind of fort that is in use."""

from collections.abc import Iterator

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.extensions import house_rule_objections
from campaigns.models import Campaign
from combat.fight import Fight
from engine.systems.d6 import war
from engine.values import Values
from warfare.access.houses import has_battles, war_rules
from warfare.models import Battle, House


def entries_in_use(campaign: Campaign, wanted: Values) -> Iterator[tuple[str, str]]:
    """Yield, with its house rule, a reason for each entry that would go while a house or a battle still has it."""
    if not has_battles(campaign):
        return
    gone = war.dropped_entries(war_rules(campaign).catalogues, war.Catalogues.read(wanted))
    if not gone:
        return
    users: dict[tuple[str, str], list[str]] = {}
    for entry, user in _uses(campaign):
        users.setdefault(entry, []).append(user)
    reason = _("%(entry)s cannot be removed while it is in use by: %(users)s.")
    for (table, key), name in gone.items():
        if names := users.get((table, key)):
            yield table, reason % {"entry": name.say(get_language()), "users": ", ".join(dict.fromkeys(names))}


def _uses(campaign: Campaign) -> Iterator[tuple[tuple[str, str], str]]:
    """Yield each use of a catalogue's entry, as its table and key, with the name of what uses it."""
    for house in House.objects.filter(campaign=campaign):
        for unit in house.sheet.units:
            yield from ((entry, f"{unit.name} ({house.name})") for entry in war.entries_of_unit(unit.sheet))
        yield from ((("forts", fort.kind), f"{fort.name} ({house.name})") for fort in house.sheet.forts)
    battles = Battle.objects.filter(scene__campaign=campaign, stored_settlement__isnull=True)
    for battle in battles.select_related("encounter__scene__campaign"):
        # Once it has begun, the GM paints the battle's own board and no longer the plan's.
        board = Fight(battle.encounter).stored.board if battle.encounter else battle.field.board
        yield from ((("forts", fort.kind), battle.name) for fort in battle.field.forts)
        yield from ((("terrain", kind), battle.name) for kind in set(board.terrain.values() if board else ()))


house_rule_objections.append(entries_in_use)
