"""The table at which a leader writes orders: the map, the army, and the list so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.core.described.forms import controls
from campaigns.core.viewers import Viewer
from combat.board import Drawing, Token, draw
from combat.display.roster import pieces_for
from combat.forms import SlotForm, draw_orders
from engine.rounds.audience import Onlooker
from engine.rounds.inputs import NO_ORDER, find_action
from engine.systems.d6 import war
from engine.systems.d6.war.marks import MORALE
from engine.values import flag, word
from engine.words import text
from warfare.display.battles import order_line, unit_row
from warfare.display.houses import figures_in_battle
from warfare.display.maps import banners_of, draw_state
from warfare.display.plans import planned_for
from warfare.forms.orders import OrderSheet

# These are given by tapping a square, or have buttons of their own.
_NO_BUTTON = ("move", "run", "formation")


@dataclass(frozen=True)
class Line:
    """One slot of the list. `words` is blank while it holds no order."""

    index: int
    form: SlotForm
    words: str
    difficulty: int | None
    refused: bool


@dataclass(frozen=True)
class Option:
    """A button that gives the selected unit an order. `harder` is how far its difficulty is from the usual."""

    key: str
    label: str
    harder: int


def table_context(viewer: Viewer, sheet: OrderSheet, errors: Mapping[str, Sequence[str]]) -> dict[str, object]:
    """Return the context of the orders page."""
    own, chosen = {unit.id for unit in sheet.units}, sheet.selected.id if sheet.selected else ""
    views = (view for view in pieces_for(viewer, sheet.fight, with_orders=False) if view.id in own)
    rows = [unit_row(sheet.rules, sheet.state, view, own=True) for view in views]
    ordered = {word(order.parameters, "unit") for order in sheet.orders if not sheet.deploying}
    if sheet.state.phase == war.VOLLEY:
        rows = [row for row in rows if row.view.id in _crews(sheet)]
    lines, idle = _lines(sheet, errors), sheet.state.phase == war.VOLLEY and not rows
    opening = [line for line in lines if sheet.deploying and line.form.slot.optional]
    return {
        "board": draw(_drawing(sheet, own, chosen), f"table-{sheet.leader.id}"),
        "army": [(row, row.view.id in ordered) for row in rows],
        "selected": chosen,
        "selected_rows": [row for row in rows if row.view.id == chosen],
        "hint": _hint(sheet, lines, idle=idle),
        "hint_is_refusal": bool(sheet.notice) and not idle,
        "idle": idle,
        "may_give_up": sheet.may_give_up,
        "lines": [line for line in lines if line not in opening],
        "opening_lines": opening,
        "given": sum(bool(order.action) for order in sheet.orders),
        "allowed": len(sheet.slots),
        **_choices(sheet),
        **_plan(sheet, errors),
    }


def _plan(sheet: OrderSheet, errors: Mapping[str, Sequence[str]]) -> dict[str, object]:
    """The battle plan's controls, and what it would add to the draft. A refused order counts as not given."""
    refused = {key.partition(".")[0] for key in errors}
    draft = tuple(NO_ORDER if str(index) in refused else order for index, order in enumerate(sheet.orders))
    planned = planned_for(sheet.fight, sheet.leader, draft, {} if "plan" in refused else sheet.plan)
    if not (sheet.plan_fields or planned.is_set):
        return {}
    own_errors = {key.removeprefix("plan."): reasons for key, reasons in errors.items()}
    return {
        "planned": planned,
        "planned_lines": [order_line(sheet.state, order) for order in planned.orders],
        "plan_controls": controls(sheet.plan_fields, sheet.plan, own_errors, "plan."),
        "commands_army": sheet.commands_army,
    }


def _crews(sheet: OrderSheet) -> set[str]:
    """Return the ids of the crews that can fire in the opening volley. Each has a slot, whose first field names it."""
    firing = (action for slot in sheet.slots for action in slot.actions if action.key == "bombard")
    return {choice.value for action in firing for choice in action.fields[0].choices}


def _hint(sheet: OrderSheet, lines: list[Line], *, idle: bool) -> str:
    """What the last tap did, or else what to tap next."""
    if idle:
        return _("You have no siege engines, so there is nothing to aim. Seal this to say that you are ready.")
    if sheet.notice:
        return sheet.notice
    if sheet.orders and sheet.orders[0].action == war.GIVE_UP.key:
        return _("If you seal this, you give up and the enemy wins the battle.")
    if sheet.selected is None:
        if sheet.state.phase == war.VOLLEY:
            return _("Only siege engines act in the opening volley. Tap their crew, and then a foe or a gate.")
        return _("Tap one of your units, on the map or in the list.")
    names = {"name": sheet.selected.name}
    if sheet.deploying and sheet.written is not None:
        hides = flag(sheet.orders[sheet.written].parameters, "hide")
        return (_("%(name)s will try to hide there.") if hides else _("%(name)s will stand there.")) % names
    if sheet.deploying:
        return _("Tap a square of your zone to place %(name)s.") % names
    if line := next((line for line in lines if line.index == sheet.written), None):
        reasons = (*line.form.errors, *(reason for control in line.form.controls for reason in control.errors))
        return " ".join(reasons) or _("Noted: %(order)s.") % {"order": line.words}
    return _("%(name)s: tap a square, a foe, a gate or a wall, or choose an order below.") % names


def _choices(sheet: OrderSheet) -> dict[str, object]:
    """What the selected unit can be told as things stand."""
    if sheet.selected is None:
        return {}
    language, reach = get_language(), sheet.reach
    context: dict[str, object] = {"figures": figures_in_battle(sheet.rules, sheet.state, sheet.selected)}
    if sheet.state.phase != war.ORDERS or not reach.difficulties:
        return context
    offered = {action.key: action.label for slot in sheet.slots for action in slot.actions}
    # Any unit on the field can be told to surrender, and that order has no modifier.
    usual = reach.difficulties.get("surrender", 0)
    return context | {
        "usual": usual,
        "options": [
            Option(key, offered[key].say(language), needed - usual)
            for key, needed in reach.difficulties.items()
            if key in offered and key not in _NO_BUTTON
        ],
        "formations": [
            Option(key, text(f"war.formation-{key}").say(language), needed - usual)
            for key, needed in reach.formations.items()
        ],
        "morale": MORALE.of(sheet.selected),
    }


def _lines(sheet: OrderSheet, errors: Mapping[str, Sequence[str]]) -> list[Line]:
    """Each slot worth showing. Of the empty ones, one is enough."""
    refused = {key.partition(".")[0] for key in errors}
    sound = tuple(NO_ORDER if str(index) in refused else order for index, order in enumerate(sheet.orders))
    in_battle = sheet.state.phase == war.ORDERS
    needed = war.difficulties(sheet.rules, sheet.state, sound) if in_battle else {}
    forms = draw_orders(sheet.slots, sheet.orders, errors)
    lines = []
    for index, (form, order) in enumerate(zip(forms, sheet.orders, strict=True)):
        idle = war.unused_parameters(sheet.rules, sheet.state, order)
        shown = replace(form, controls=[c for c in form.controls if c.errors or c.field.key not in idle])
        words = order_line(sheet.state, order) if find_action(form.slot, order) else ""
        lines.append(Line(index, shown, words, difficulty=needed.get(index), refused=str(index) in refused))
    empty = [line for line in lines if not (line.form.action or line.refused)] if in_battle else []
    return [line for line in lines if line not in empty] + empty[:1]


def _drawing(sheet: OrderSheet, own: set[str], chosen: str) -> Drawing:
    state = (
        war.as_deployed(sheet.rules, sheet.state, sheet.leader.side, sheet.orders) if sheet.deploying else sheet.state
    )
    # A GM who knows both sides still writes one side's orders on that side's map.
    onlooker = Onlooker.of(own, [sheet.leader.side])
    drawing, reach = draw_state(sheet.rules, state, onlooker, banners_of(sheet.fight)), sheet.reach

    def token_of(token: Token) -> Token:
        if token.id != chosen:
            return replace(token, selectable=token.id in own)
        if sheet.state.phase != war.ORDERS:
            return replace(token, selectable=True, targets=reach.targets.get("bombard", ()))
        targets = tuple(sorted({target for found in reach.targets.values() for target in found}))
        return replace(token, selectable=True, near=reach.move, far=reach.run, targets=targets)

    return replace(drawing, tokens=[token_of(token) for token in drawing.tokens], selected=chosen)
