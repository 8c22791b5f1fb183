"""Handing money and things from one sheet to another."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction
from django.utils import translation
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.models import random_id
from accounts.notifications.actions import notify
from campaigns.core.access.personas import visible_personas
from campaigns.core.viewers import Viewer, everyone_in
from campaigns.models import Persona
from characters.access.sheets import sheet_of, values_of
from characters.actions.editing import locked_sheet
from characters.actions.history import notify_player, write_sheet
from characters.extensions import engaged_in
from characters.merging import QUANTITY
from characters.models import Sheet, SheetChange
from engine.contract.sheets import SheetRules
from engine.fields import Field, Problem
from engine.values import Row, Values, number, rows
from web.refusals import Refusal


@dataclass(frozen=True)
class Holding:
    """Something that a sheet could give: a number, or the row at `index` of a table."""

    field: Field
    most: int
    index: int | None = None
    row: Row | None = None

    @property
    def name(self) -> str:
        return self.field.key if self.index is None else f"{self.field.key}.{self.index}"


def holdings(rules: SheetRules, values: Values) -> Iterator[Holding]:
    """Yield everything that a sheet with these values could give."""
    for field in (field for field in rules.fields() if field.key in rules.tradable):
        if (spare := number(values, field.key) - max(0, field.minimum or 0)) > 0:
            yield Holding(field, spare)
        for index, row in enumerate(rows(values, field.key)):
            if (count := number(row, QUANTITY, 1)) > 0:
                yield Holding(field, count, index, row)


def receivers(viewer: Viewer, giver: Persona) -> list[Persona]:
    return [persona for persona in visible_personas(viewer) if persona.id != giver.id and not persona.retired]


@transaction.atomic
def give(viewer: Viewer, giver: Persona, receiver_id: str, amounts: dict[str, int], version: int) -> None:
    """Move money and things from one sheet to another.

    `amounts` are by holding name on the giver's sheet at `version`, so a form sent twice gives once.
    """
    source, rules = locked_sheet(viewer, giver), viewer.campaign.rules.sheets
    receiver = next((persona for persona in receivers(viewer, giver) if persona.id == receiver_id), None)
    if receiver is None:
        raise Refusal(_("Choose who gets it."), "to")
    if not source.in_play:
        raise Refusal(_("A sheet must be in play before it can give anything."))
    if version != source.version:
        raise Refusal(_("The sheet has changed since you opened it. Read it again."))
    engaged = set() if viewer.is_gm else engaged_in(viewer.campaign)
    if giver.id in engaged:
        raise Refusal(_("During a fight, only the GM can hand things over."))
    target = sheet_of(receiver)
    had, theirs = values_of(viewer.campaign, source), values_of(viewer.campaign, target)
    left, gained = had, theirs
    # From the last row back, so that taking one out does not move those still to come.
    for holding, amount in reversed(_chosen(rules, had, amounts)):
        left, gained = _without_holding(left, holding, amount), _with_holding(gained, holding, amount)
    left = _reset_dangling_choices(rules, had, left)
    if problems := _new_problems(rules, had, left):
        raise Refusal(" ".join(problem.message.say(get_language()) for problem in problems))
    _check_receiver(viewer, target, gained, fighting=receiver.id in engaged)
    with translation.override(viewer.campaign.language):
        gave, got = _("Given to %(name)s"), _("Received from %(name)s")
        write_sheet(viewer, source, left, SheetChange.Kind.TRADE, gave % {"name": _known_name(receiver)})
        write_sheet(viewer, target, gained, SheetChange.Kind.TRADE, got % {"name": _known_name(giver)})
    notify_player(viewer, target)
    if receiver.player_id is None and not viewer.is_gm:
        gms = [member.user.id for member in everyone_in(viewer.campaign) if member.is_gm]
        notify(gms, "sheet", receiver.id, str(target.version))


def _known_name(persona: Persona) -> str:
    return _("someone") if persona.hidden else persona.name


def _chosen(rules: SheetRules, values: Values, amounts: dict[str, int]) -> list[tuple[Holding, int]]:
    """Pair each chosen holding with its amount. Refuse more than there is, or nothing at all."""
    owned = {holding.name: holding for holding in holdings(rules, values)}
    for name, amount in amounts.items():
        most = owned[name].most if name in owned else 0
        if not 0 <= amount <= most:
            raise Refusal(_("You can give from 0 to %(most)d of that.") % {"most": most}, name)
    if not any(amounts.values()):
        raise Refusal(_("Choose something to give."))
    return [(holding, amounts[name]) for name, holding in owned.items() if amounts.get(name)]


def _without_holding(values: Values, holding: Holding, amount: int) -> Values:
    key, index = holding.field.key, holding.index
    if index is None:
        return values | {key: number(values, key) - amount}
    table = rows(values, key)
    rest = (table[index] | {QUANTITY: holding.most - amount},) if amount < holding.most else ()
    return values | {key: (*table[:index], *rest, *table[index + 1 :])}


def _with_holding(values: Values, holding: Holding, amount: int) -> Values:
    """Return the receiver's values with a holding added, on a matching stack if there is one.

    A row keeps what the GM records, such as wear. Its player's own switches, such as “in hand”, start off.
    """
    key, columns = holding.field.key, holding.field.columns
    if holding.row is None:
        return values | {key: number(values, key) + amount}
    identity: Row = {column.key: random_id() for column in columns if column.kind == "key"}
    switches: Row = {column.key: False for column in columns if column.kind == "flag" and column.editor == "player"}
    row, table = holding.row | identity | switches, list(rows(values, key))
    if QUANTITY in row:
        for index, stack in enumerate(table):
            if all(stack.get(column) == row[column] for column in row.keys() - {QUANTITY, *identity}):
                table[index] = stack | {QUANTITY: number(stack, QUANTITY) + amount}
                return values | {key: tuple(table)}
        row[QUANTITY] = amount
    return values | {key: (*table, row)}


def _reset_dangling_choices(rules: SheetRules, had: Values, left: Values) -> Values:
    """Put back to its default any choice that pointed at what was given, such as the weapon in hand."""
    troubled_keys = {problem.field for problem in _new_problems(rules, had, left)}
    return left | {f.key: f.initial for f in rules.fields() if f.key in troubled_keys and f.kind == "choice"}


def _new_problems(rules: SheetRules, before: Values, after: Values) -> list[Problem]:
    """Return the problems that a change brings.

    They are compared by kind, since someone who is overloaded must be able to shed part of the load.
    """
    old = Counter((problem.field, problem.message.key) for problem in rules.review(before, before).problems)
    now = rules.review(after, after).problems
    new = Counter((problem.field, problem.message.key) for problem in now) - old
    return [problem for problem in now if (problem.field, problem.message.key) in new]


def _check_receiver(viewer: Viewer, sheet: Sheet, gained: Values, *, fighting: bool) -> None:
    """Refuse a gift that the receiver cannot take.

    The reason would give away their numbers or whereabouts, so only the GM hears it.
    """
    rules, had = viewer.campaign.rules.sheets, values_of(viewer.campaign, sheet)
    old = rules.review(had, had).problems
    problems = [problem for problem in rules.review(gained, gained).problems if problem not in old]
    if problems or fighting or not sheet.in_play:
        reasons = [problem.message.say(get_language()) for problem in problems]
        why = reasons if sheet.in_play else [_("Their sheet is not in play.")]
        said = _("%(name)s cannot take that now.") % {"name": sheet.persona.name}
        raise Refusal(" ".join([said, *(why if viewer.is_gm else ())]), "to")
