"""A campaign's house rules as players read them: what differs from the standard, and the catalogues."""

from dataclasses import dataclass

from django.utils.translation import get_language

from campaigns.core.described.display import ChangeLine, change_line, change_lines, row_facts
from campaigns.models import Campaign
from engine import systems
from engine.fields import Field, fields_of
from engine.values import Readable, Row, Values, changed_keys, row_name, rows, word
from engine.words import Text, phrasebook


@dataclass(frozen=True)
class Entry:
    name: str
    facts: str


@dataclass(frozen=True)
class Catalogue:
    """A table of the house rules, such as weapons, and how it differs from the standard one."""

    label: Text
    entries: list[Entry]
    added: list[Entry]
    removed: list[Entry]
    changed: list[tuple[str, list[ChangeLine]]]

    @property
    def differs(self) -> bool:
        return bool(self.added or self.removed or self.changed)


def standard_and_own(campaign: Campaign) -> tuple[Values, Values]:
    """The system's standard house rules and the campaign's own, in the reader's language."""
    language = get_language()
    return systems.load(campaign.system).house_rules_in(language), campaign.rules.house_rules_in(language)


def changed_options(campaign: Campaign) -> list[ChangeLine]:
    """A line for each house rule that differs from the standard, tables apart."""
    standard, own = standard_and_own(campaign)
    options = [field for field in fields_of(campaign.rules.house_rule_groups()) if field.kind != "table"]
    return change_lines(options, {key: (standard.get(key), own[key]) for key in changed_keys(standard, own)})


def catalogues(campaign: Campaign) -> list[Catalogue]:
    standard, own = standard_and_own(campaign)
    tables = [field for field in fields_of(campaign.rules.house_rule_groups()) if field.kind == "table"]
    return [_catalogue(table, _by_key(standard, table), _by_key(own, table)) for table in tables]


def design_prompt(campaign: Campaign) -> Text | None:
    """The phrase `<system>.design-prompt`, which only a system whose house rules design the sheet has."""
    return phrasebook().get(f"{campaign.system}.design-prompt")


def _by_key(house_rules: Readable, table: Field) -> dict[str, Row]:
    return {word(row, "key"): row for row in rows(house_rules, table.key)}


def _catalogue(table: Field, old: dict[str, Row], new: dict[str, Row]) -> Catalogue:
    language = get_language()

    def entry(row: Row) -> Entry:
        return Entry(row_name(row).say(language), row_facts(table, row))

    def cells(before: Row, after: Row) -> list[ChangeLine]:
        differing = (column for column in table.columns if before.get(column.key) != after.get(column.key))
        return [change_line(c.label.say(language), c, before.get(c.key), after.get(c.key)) for c in differing]

    changed_cells = {key: cells(old[key], row) for key, row in new.items() if key in old}
    return Catalogue(
        table.label,
        entries=[entry(row) for row in new.values()],
        added=[entry(row) for key, row in new.items() if key not in old],
        removed=[entry(row) for key, row in old.items() if key not in new],
        changed=[(entry(new[key]).name, changes) for key, changes in changed_cells.items() if changes],
    )
