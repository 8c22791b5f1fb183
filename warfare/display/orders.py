"""The table at which a leader writes orders: the map, the army, and the list so far."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from campaigns.access.viewers import Viewer
from combat.board import Drawing, Token, draw
from combat.display.roster import pieces_for
from combat.forms import SlotForm, draw_orders
from engine.rounds.audience import Onlooker
from engine.rounds.inputs import NO_ORDER
from engine.systems.d6 import war
from engine.values import word
from warfare.display.battles import unit_row
from warfare.display.maps import banners_of, draw_state
from warfare.forms.orders import OrderSheet


def table_context(viewer: Viewer, sheet: OrderSheet, errors: Mapping[str, Sequence[str]]) -> dict[str, object]:
    own, chosen = {unit.id for unit in sheet.units}, sheet.selected.id if sheet.selected else ""
    views = (view for view in pieces_for(viewer, sheet.fight, with_orders=False) if view.id in own)
    rows = [unit_row(sheet.rules, sheet.state, view, own=True) for view in views]
    ordered = {word(order.parameters, "unit") for order in sheet.orders if not sheet.deploying}
    return {
        "board": draw(_drawing(sheet, own, chosen), f"table-{sheet.leader.id}"),
        "army": [(row, row.view.id in ordered) for row in rows],
        "selected": next((row for row in rows if row.view.id == chosen), None),
        "options": sheet.options(),
        "notice": sheet.notice,
        "lines": _lines(sheet, errors),
        "given": sum(bool(order.action) for order in sheet.orders),
        "allowed": len(sheet.slots),
    }


def _lines(sheet: OrderSheet, errors: Mapping[str, Sequence[str]]) -> list[tuple[int, SlotForm, int | None]]:
    """Each slot worth showing, with its place and its difficulty. Of the empty ones, one is enough."""
    refused = {key.partition(".")[0] for key in errors}
    sound = tuple(NO_ORDER if str(index) in refused else order for index, order in enumerate(sheet.orders))
    in_battle = sheet.state.phase == war.ORDERS
    needed = war.difficulties(sheet.rules, sheet.state, sound) if in_battle else {}
    drawn = list(enumerate(draw_orders(sheet.slots, sheet.orders, errors)))
    spare = [index for index, slot in drawn if not (slot.action or slot.errors)][1:] if in_battle else []
    return [(index, slot, needed.get(index)) for index, slot in drawn if index not in spare]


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
