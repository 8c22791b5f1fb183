"""A leader's orders while they are being written. Each tap sends the whole draft, and gets the next one back."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _
from msgspec.structs import replace

from campaigns.core.described.forms import read_values
from combat.fight import Fight
from combat.forms import read_orders
from combat.plans import fields_of_plan
from engine.board import Square
from engine.fields import Field, Problem, with_defaults
from engine.rounds.declaring import declaration_problems
from engine.rounds.inputs import NO_ORDER, Declaration, Order, find_action, with_usual_parameters
from engine.rounds.state import Piece
from engine.systems.d6 import war
from engine.values import Values
from engine.words import text
from warfare.access.battles import rules_of
from web.refusals import reasons_by_field


class OrderSheet:
    """A leader's draft orders, with the last tap or button applied.

    `written` is the slot that it filled, and `notice` says why it changed nothing.
    """

    def __init__(self, fight: Fight, leader: Piece, data: Mapping[str, Any] | None) -> None:
        self.fight, self.leader, self.rules = fight, leader, rules_of(fight)
        self.notice = ""
        self.written: int | None = None
        self.state = war.seen_by_side(self.rules.catalogues, fight.state, leader.side)
        self.slots = fight.offer(leader)
        written = self._sealed() if data is None else read_orders(self.slots, data)
        self.plan: Values = read_values(self.plan_fields, data or {}, "plan.")
        self.orders: Declaration = (*written, *[NO_ORDER] * len(self.slots))[: len(self.slots)]
        self.units = [p for p in self.state.pieces if p.commander and p.side == leader.side and self.rules.is_active(p)]
        data = data or {}
        chosen = data.get("select") or data.get("selected")
        self.selected = next((unit for unit in self.units if unit.id == chosen), None)
        self._apply_edit(data)

    def _sealed(self) -> Declaration:
        """Return what the form starts with. What the plan would add to a list of orders is not written into it."""
        if self.state.phase != war.ORDERS:
            return self.fight.orders_of(self.leader)
        return with_usual_parameters(self.slots, self.fight.inputs.declarations.get(self.leader.id, ()))

    @property
    def commands_army(self) -> bool:
        return war.commander_of(self.state, self.leader.side) == self.state.piece(self.leader.id)

    @cached_property
    def plan_fields(self) -> tuple[Field, ...]:
        """The battle plan, which is the commander's to choose, and whether to be called back after one round."""
        wanted = {"tactic"} if self.commands_army and self.state.phase != war.PARLEY else set()
        if self.state.phase == war.ORDERS and self.fight.campaign.tempo > 1:
            wanted.add("call_back_now")
        fields = (field for field in fields_of_plan(self.fight, self.leader) if field.key in wanted)
        return tuple(replace(f, label=text("war.plan"), rule="war.plans") if f.key == "tactic" else f for f in fields)

    def _apply_edit(self, data: Mapping[str, Any]) -> None:
        """Change the draft as the tap or button that sent it asks."""
        if self.selected and (square := Square.read(data.get("tap", ""))):
            self._tap(self.selected, square)
        elif self.selected and (action := data.get("add")) in self.reach.difficulties:
            targets = self.reach.targets.get(action, ())
            self._write(self.selected, war.likeliest_order(self.rules, self.selected, action, targets))
        elif self.selected and (formation := data.get("form")) in self.reach.formations:
            self._write(self.selected, Order("formation", {"unit": self.selected.id, "formation": formation}))
        elif data.get("give-up") and self.may_give_up:
            self.orders = self._with(0, Order(war.GIVE_UP.key))
            self.written = 0
            self.selected = None
        elif (dropped := data.get("remove")) and not self.deploying:
            self.orders = tuple(NO_ORDER if str(index) == dropped else o for index, o in enumerate(self.orders))

    @property
    def deploying(self) -> bool:
        return self.state.phase == war.DEPLOYMENT

    @property
    def may_give_up(self) -> bool:
        return any(war.GIVE_UP in slot.actions for slot in self.slots[:1]) and self.orders[0].action != war.GIVE_UP.key

    @cached_property
    def reach(self) -> war.Reach:
        """Where the selected unit can go, and what it can be ordered to do."""
        if self.selected is None or self.state.phase not in (war.VOLLEY, war.ORDERS):
            return war.Reach()
        return war.reach(self.rules, self.fight.state, self.selected.id)

    def _tap(self, unit: Piece, square: Square) -> None:
        """Act on a tapped square: place the unit there in deployment, and otherwise order it towards it."""
        if not self.deploying:
            self._write_if_possible(unit, war.order_toward(self.rules, self.fight.state, unit.id, square, self.orders))
            return
        index = self.units.index(unit)
        # Trying to hide costs nothing, so a unit that is put in cover tries.
        hide = war.gives_cover(self.rules, self.state, square)
        moved = self._with(index, Order("place", self.orders[index].parameters | {"square": str(square), "hide": hide}))
        self.notice = " ".join(reasons_by_field(self._problems(moved)).get(f"{index}.square", ()))
        if not self.notice:
            self.orders, self.written = moved, index

    def _write_if_possible(self, unit: Piece, order: Order) -> None:
        """Write an order that a tap stands for. If it would be refused, say why, and leave the draft as it was."""
        before = self.orders
        self._write(unit, order)
        if self.written is None:
            return
        # Checked among the orders that are well formed, since a half-written one hides every other problem.
        malformed = {found.field.partition(".")[0] for found in self._problems(before)}
        others = (NO_ORDER if str(i) in malformed and i != self.written else o for i, o in enumerate(self.orders))
        reasons = reasons_by_field(self._problems(tuple(others)))
        if own := [reason for key in reasons if key.startswith(f"{self.written}.") for reason in reasons[key]]:
            self.orders, self.written, self.notice = before, None, " ".join(own)

    def _problems(self, orders: Declaration) -> list[Problem]:
        return declaration_problems(self.rules, self.fight.state, self.leader, orders)

    def _write(self, unit: Piece, order: Order) -> None:
        """Write an order over the one that it supersedes, or else in the first empty slot that can take it."""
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
            self.written = index
        elif fitting:
            self.notice = _("%(name)s has no orders left to give. Remove one first.") % {"name": self.leader.name}
        else:
            self.notice = _("Only siege engines act in the opening volley. Tap their crew, and then a foe or a gate.")

    def _with(self, index: int, order: Order) -> Declaration:
        return (*self.orders[:index], order, *self.orders[index + 1 :])
