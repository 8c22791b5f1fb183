"""Orders, overrides and rulings in words."""

from collections.abc import Callable

from django.utils import translation
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec.structs import replace

from campaigns.core.described.display import in_words
from combat.fight import Fight
from engine.contract.odds import Odds
from engine.fields import Field
from engine.odds import declaration_odds
from engine.rounds.audience import Onlooker
from engine.rounds.inputs import Declaration, Override, Ruling, find_action
from engine.rounds.marks import Mark, word_mark
from engine.rounds.state import Piece, State
from engine.values import Value
from engine.words import LANGUAGES, Text, text

_DISTANCES = ("distance", "metres")
_BEYOND_ANY_RANGE = 10_000


def in_both_languages(say: Callable[[], str]) -> Text:
    """Call `say` once in each language, and keep both results."""
    parts = []
    for language in LANGUAGES:
        with translation.override(language):
            parts.append(say())
    return Text(*parts)


def sides() -> dict[str, str]:
    """Return the names of the sides that a fight can have, by key."""
    return {"party": _("The party"), "foes": _("Foes"), "others": _("Others")}


def side_name_mark(side: str) -> Mark[str]:
    """Return the mark that holds a side's own name, such as that of its house in a battle."""
    return word_mark(f"side_name:{side}")


def side_name(state: State, side: str) -> str:
    return side_name_mark(side).of(state) or sides().get(side, side)


def orders_in_words(fight: Fight, piece: Piece, orders: Declaration, known: State | None = None) -> str:
    """Describe a piece's orders. With `known`, the names of pieces missing from that state are left out."""
    parts = []
    unseen = {p.id for p in fight.state.pieces} - {p.id for p in (known or fight.state).pieces}
    idle = idle_distances(fight, piece, orders)
    for index, (slot, order) in enumerate(zip(fight.offer(piece), orders, strict=False)):
        if action := find_action(slot, order):
            values = [(f, order.parameters.get(f.key)) for f in action.fields if f"{index}.{f.key}" not in idle]
            values = [(f, value) for f, value in values if f.key not in fight.rules.fine_print or value != f.initial]
            details = [_detail(field, value) for field, value in values if not any(i in str(value) for i in unseen)]
            parts.append(" · ".join(filter(None, (action.label.say(get_language()), *details))))
        elif order.action:
            parts.append(_("An action that is no longer possible"))
    return "; ".join(parts) or _("No orders")


def idle_distances(fight: Fight, piece: Piece, orders: Declaration) -> set[str]:
    """Name, as `<slot index>.<parameter>`, the declared distances that the chosen weapon has no use for.

    An attack asks for one if its owner carries anything that shoots. It is idle if the odds are the same from next to
    the target as from beyond any range, which is so in melee.
    """

    def odds_at(index: int, key: str, metres: int) -> tuple[Odds, ...]:
        moved = list(orders)
        moved[index] = replace(orders[index], parameters=orders[index].parameters | {key: metres})
        return declaration_odds(fight.rules, fight.state, piece, tuple(moved), Onlooker.of([piece.id], [piece.side]))

    def is_idle(index: int, key: str) -> bool:
        from_afar = odds_at(index, key, _BEYOND_ANY_RANGE)
        return bool(from_afar) and from_afar == odds_at(index, key, 1)

    return {
        f"{index}.{key}"
        for index, order in enumerate(orders)
        for key in _DISTANCES
        if {"weapon", key} <= order.parameters.keys() and is_idle(index, key)
    }


def _detail(field: Field, value: Value | None) -> str:
    if not value:
        return ""
    if field.kind in ("text", "long_text"):
        return _("“%(text)s”") % {"text": value}
    label = field.label.say(get_language())
    return label if field.kind == "flag" else f"{label}: {in_words(field, value)}"


def change_in_words(subject: str, setting: Field, before: Value, after: Value) -> str:
    return f"{subject}, {setting.label.say(get_language())}: {in_words(setting, before)} → {in_words(setting, after)}"


def override_in_words(override: Override) -> str:
    parts = [_("die %(number)d shows %(face)d") % {"number": i + 1, "face": face} for i, face in override.faces.items()]
    if override.modifier:
        parts.append(_("modifier %(value)s") % {"value": f"{override.modifier:+}"})
    if override.outcome:
        parts.append(text(f"outcome.{override.outcome}").say(get_language()).lower())
    return ", ".join(parts) + (f" ({override.reason})" if override.reason else "")


def ruling_in_words(state: State, ruling: Ruling) -> str:
    piece, parts = state.find(ruling.piece), []
    if ruling.harm:
        parts.append(
            (_("%(amount)d damage") if ruling.harm > 0 else _("%(amount)d healed")) % {"amount": abs(ruling.harm)}
        )
    if ruling.condition:
        parts.append(f"{ruling.condition} {ruling.modifier:+}" if ruling.modifier else ruling.condition)
    if ruling.lift:
        lifted = piece.effect(ruling.lift) if piece else None
        parts.append(_("“%(name)s” is lifted") % {"name": lifted.name.say(get_language()) if lifted else "…"})
    return f"{piece.name if piece else '…'}: {', '.join(parts)}" + (f" ({ruling.reason})" if ruling.reason else "")
