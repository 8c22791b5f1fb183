"""A leader's orders while they are being written. Each tap sends the whole draft, and gets the next one back."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.refusals import reasons_by_field
from combat.fight import Fight
from combat.forms import read_orders
from engine.board import Square
from engine.fields import Problem, with_defaults
from engine.rounds.declaring import declaration_problems, find_action, offer
from engine.rounds.inputs import NO_ORDER, Declaration, Order
from engine.rounds.state import Piece
from engine.systems.d6 import war
from engine.values import Values
from warfare.access.battles import rules_of


class OrderSheet:
    """`notice` says why the last tap or button changed nothing."""

    def __init__(self, fight: Fight, leader: Piece, data: Mapping[str, Any] | None) -> None:
        self.fight, self.leader, self.rules, self.notice = fight, leader, rules_of(fight), ""
        self.state = war.seen_by_side(self.rules.catalogues, fight.state, leader.side)
        self.slots = offer(self.rules, fight.state, leader)
        written = fight.orders_of(leader) if data is None else read_orders(self.slots, data)
        self.orders: Declaration = (*written, *[NO_ORDER] * len(self.slots))[: len(self.slots)]
        self.units = [p for p in self.state.pieces if p.commander and p.side == leader.side and self.rules.is_active(p)]
        data = data or {}
        chosen = data.get("select") or data.get("selected")
        self.selected = next((unit for unit in self.units if unit.id == chosen), None)
        if self.selected and (square := Square.read(data.get("tap", ""))):
            self._tap(self.selected, square)
        elif self.selected and (action := data.get("add")) in self.reach.difficulties:
            self._add(self.selected, action)
        elif (dropped := data.get("remove")) and not self.deploying:
            self.orders = tuple(NO_ORDER if str(index) == dropped else o for index, o in enumerate(self.orders))

    @property
    def deploying(self) -> bool:
        return self.state.phase == war.DEPLOYMENT

    @cached_property
    def reach(self) -> war.Reach:
        """The selected unit's."""
        in_battle = self.selected and self.state.phase in (war.VOLLEY, war.ORDERS)
        return war.reach(self.rules, self.fight.state, self.selected.id) if self.selected and in_battle else war.Reach()

    def problems(self, orders: Declaration | None = None) -> list[Problem]:
        return declaration_problems(self.rules, self.fight.state, self.leader, orders or self.orders)

    def options(self) -> list[tuple[str, str, int]]:
        """The orders that the selected unit can be given as things stand: key, name and difficulty."""
        offered = {action.key: action.label for slot in self.slots for action in slot.actions}
        possible = self.reach.difficulties.items() if self.state.phase == war.ORDERS else ()
        return [(key, offered[key].say(get_language()), needed) for key, needed in possible if key in offered]

    def _tap(self, unit: Piece, square: Square) -> None:
        if not self.deploying:
            self._write(unit, war.order_toward(self.rules, self.fight.state, unit.id, square, self.orders))
            return
        index = self.units.index(unit)
        moved = self._with(index, Order("place", self.orders[index].parameters | {"square": str(square)}))
        self.notice = " ".join(reasons_by_field(self.problems(moved)).get(f"{index}.square", ()))
        if not self.notice:
            self.orders = moved

    def _add(self, unit: Piece, action: str) -> None:
        targets = self.reach.targets.get(action, ())
        aim: Values = {"target": targets[0]} if targets else {}
        self._write(unit, Order(action, {"unit": unit.id, **aim}))

    def _write(self, unit: Piece, order: Order) -> None:
        """Over the order that it supersedes, or else in the first empty slot that can take it."""
        fitting = {
            index: action
            for index, slot in enumerate(self.slots)
            if (action := find_action(slot, order)) and any(c.value == unit.id for c in action.fields[0].choices)
        }
        # In the opening volley a slot is one crew's own.
        own_slot = self.state.phase == war.VOLLEY
        taken = (index for index in fitting if own_slot or war.supersedes(order, self.orders[index]))
        free = (index for index in fitting if not self.orders[index].action)
        if (index := next(taken, next(free, None))) is not None:
            self.orders = self._with(index, Order(order.action, with_defaults(fitting[index].fields, order.parameters)))
        elif fitting:
            self.notice = _("%(name)s has no orders left to give. Remove one first.") % {"name": self.leader.name}
        else:
            self.notice = _("Only siege engines act in the opening volley. Tap their crew, and then a foe or a gate.")

    def _with(self, index: int, order: Order) -> Declaration:
        return (*self.orders[:index], order, *self.orders[index + 1 :])
