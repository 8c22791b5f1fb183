"""Secret deployment: a square for each unit, and a unit for each leader."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, cycle, repeat

from engine.board import Square
from engine.contract.tactics import USES_TACTICS
from engine.fields import Choice, Field, Problem, problem
from engine.rounds.inputs import NO_ORDER, Action, Declaration, Order, Slot
from engine.rounds.state import HIDDEN, Piece
from engine.systems.d6.abilities import passive
from engine.systems.d6.war import lineup, opening
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.ground import Ground
from engine.systems.d6.war.marks import HAS_SURPRISE, RIDES_WITH
from engine.systems.d6.war.morale import leave
from engine.systems.d6.war.orders import square_of
from engine.systems.d6.war.rolls import unit_test
from engine.systems.d6.war.units import Unit, is_present
from engine.values import flag, word
from engine.words import Text, message, text

RULE = "war.deployment"


class _Zone:
    """The squares of a side's zone, best first, and which are taken."""

    def __init__(self, ground: Ground, side: str, taken: set[Square]) -> None:
        self.ground, self.side, self.taken = ground, side, taken
        self.area = ground.camps[side].zone
        self.in_forts: Counter[str] = Counter()
        self._ranked: dict[lineup.Post | None, list[Square]] = {}

    def refusal(self, unit: Unit, square: Square | None) -> tuple[str, str] | None:
        """Return the rule and the phrase for why a unit cannot deploy there, or None if it can."""
        if not square or not self.area.holds(square) or not self.ground.board.holds(square):
            return RULE, "war.outside-zone"
        if square in self.taken:
            return RULE, "war.square-taken"
        if not self.ground.admits(square, unit.troops.moves):
            return "war.field", "war.cannot-stand"
        fort = self.ground.fort_at(square)
        if fort and (fort.side != self.side or self.in_forts[fort.key] >= fort.kind.holds):
            return "war.forts", "war.fort-full"
        return None

    def take(self, square: Square) -> None:
        self.taken.add(square)
        if fort := self.ground.fort_at(square):
            self.in_forts[fort.key] += 1

    def best_for(self, unit: Unit, post: lineup.Post | None) -> Square | None:
        """Return the best free square: in a fort while there is room, and at the unit's post or else at the front."""
        if post not in self._ranked:
            rate = partial(lineup.distance_from_post, self.ground, self.side, post) if post else self._preference
            self._ranked[post] = sorted(self.area.squares(), key=rate)
        return next((at for at in self._ranked[post] if at not in self.taken and not self.refusal(unit, at)), None)

    def _preference(self, square: Square) -> tuple[int, ...]:
        first, last, edge = self.area.first, self.area.last, self.ground.camps[self.side].edge
        back = {"south": square.y, "north": -square.y, "east": square.x, "west": -square.x}[edge]
        aside = 2 * square.x - first.x - last.x if edge in ("north", "south") else 2 * square.y - first.y - last.y
        return not (self.ground.forts and self.ground.fort_at(square)), back, abs(aside)


def army_of(view: BattleView, side: str) -> tuple[list[Unit], list[Piece]]:
    """Return a side's units and its leaders, in the order of a deployment's slots."""
    units = [unit for unit in view.units.values() if unit.side == side and is_present(unit.piece)]
    return units, [leader for leader in view.leaders.values() if leader.side == side and is_present(leader)]


def usual_escorts(view: BattleView, side: str) -> dict[str, str]:
    """Return the id of the unit that each leader goes with, unless told otherwise."""
    units, leaders = army_of(view, side)
    if USES_TACTICS.of(view.ground):
        return lineup.escorts(units, leaders)
    return {leader.id: unit.id for leader, unit in zip(leaders, cycle(units))}


def plan(
    view: BattleView, side: str, orders: Declaration = (), taken: frozenset[Square] = frozenset()
) -> dict[str, Square]:
    """Return a square for each unit: the one asked for where it can be had, or else the best that is left."""
    zone = _Zone(view.ground, side, set(taken))
    units, _ = army_of(view, side)
    guarded = set(usual_escorts(view, side).values())
    posts = lineup.posts(units, guarded) if USES_TACTICS.of(view.ground) else {}
    squares = {}
    for unit, order in zip(units, chain(orders, repeat(NO_ORDER)), strict=False):
        if (square := square_of(order) or unit.piece.square) and not zone.refusal(unit, square):
            zone.take(square)
            squares[unit.id] = square
    # With posts, a fort's last places go to those who have a leader with them, and the middle to a ram.
    first = sorted(units, key=lambda unit: (unit.id not in guarded, not unit.hauled & lineup.RAMS))
    for unit in first if posts else units:
        if unit.id not in squares and (square := zone.best_for(unit, posts.get(unit.id))):
            zone.take(square)
            squares[unit.id] = square
    return squares


def slots(view: BattleView, side: str) -> tuple[Slot, ...]:
    units, leaders = army_of(view, side)
    squares = plan(view, side)
    hide = Field("hide", text("war.hide"), "flag", rule="war.hidden")
    escorts = tuple(Choice(unit.id, Text.plain(unit.piece.name)) for unit in units)
    in_one_message, usual = USES_TACTICS.of(view.ground), usual_escorts(view, side)
    more = (hide, opening.FIRST_ORDER) if in_one_message else (hide,)
    found = []
    for unit in units:
        square = Field("square", text("war.square"), "square", str(squares.get(unit.id, "")), rule=RULE)
        found.append(
            Slot(Text.plain(unit.piece.name), (Action("place", text("war.action-place"), (square, *more), RULE),))
        )
    for leader in leaders if units else ():
        escort = Field("unit", text("war.unit"), "choice", usual[leader.id], choices=escorts, rule=RULE)
        found.append(Slot(Text.plain(leader.name), (Action("ride", text("war.action-ride"), (escort,), RULE),)))
    return (*found, *opening.slots(view, side)) if in_one_message and units else tuple(found)


def usual_orders(view: BattleView, side: str) -> Declaration:
    """Return the deployment that the form starts with."""
    actions = (slot.actions[0] for slot in slots(view, side) if not slot.optional)
    return tuple(Order(action.key, {field.key: field.initial for field in action.fields}) for action in actions)


def problems(view: BattleView, side: str, orders: Declaration) -> Iterator[Problem]:
    """Yield what is wrong with a deployment. A blank square is not: the unit is found one."""
    zone = _Zone(view.ground, side, set())
    for index, (unit, order) in enumerate(zip(army_of(view, side)[0], orders, strict=False)):
        if not word(order.parameters, "square"):
            continue
        square = square_of(order)
        if refusal := zone.refusal(unit, square):
            yield problem(f"{index}.square", *refusal, unit=unit.piece.name)
        elif square:
            zone.take(square)
            if flag(order.parameters, "hide") and not view.ground.at(square).cover:
                yield problem(f"{index}.hide", "war.hidden", "war.no-cover", unit=unit.piece.name)
    yield from opening.problems(view, orders)


def remarks(view: BattleView, side: str) -> Iterator[Text]:
    zone = view.ground.camps[side].zone
    yield message("war.your-zone", first=str(zone.first), last=str(zone.last)).as_text()


def play(battle: BattleRound, declarations: Mapping[str, Declaration]) -> None:
    """Put every army on the field at once, and roll for the units that try to hide."""
    by_side = {battle.leaders[leader].side: orders for leader, orders in declarations.items()}
    placed: dict[str, Square] = {}
    hiding: list[Unit] = []
    armies = {side: army_of(battle, side) for side in battle.ground.camps}
    for side in battle.ground.camps:
        orders = by_side.get(side, ())
        units, leaders = armies[side]
        placed |= plan(battle, side, orders, frozenset(placed.values()))
        hiding += (unit for unit, order in zip(units, orders, strict=False) if flag(order.parameters, "hide"))
        escorts = [unit.id for unit in units if unit.id in placed]
        asked = chain(orders[len(units) :], repeat(NO_ORDER))
        for leader, order in zip(leaders if escorts else (), asked, strict=False):
            wanted = word(order.parameters, "unit")
            escort = wanted if wanted in escorts else escorts[0]
            battle.mark_leader(leader, RIDES_WITH, escort)
            battle.tell_side(side, RULE, "rides-with", leader=leader, unit=battle.units[escort])
    for unit in battle.units.values():
        battle.place(unit, placed.get(unit.id))
    for unit in [unit for unit in hiding if unit.on_field and battle.ground.at(unit.square).cover]:
        _hide(battle, unit)
    for side, (units, leaders) in armies.items() if USES_TACTICS.of(battle.ground) else ():
        opening.give_first_orders(battle, side, units, by_side.get(side, ()), extra=len(units) + len(leaders))
        # Kept apart from the events that follow, which everyone reads.
        battle.table.settle()
    for unit in battle.units.values():
        if unit.on_field:
            battle.table.tell(RULE, "war.deploys", minor=True, unit=unit.piece, square=str(unit.square))
        elif is_present(unit.piece):
            leave(battle, unit, RULE, "finds-no-room")
    for side, camp in battle.ground.camps.items():
        in_sight = [unit.piece.name for unit in army_of(battle, side)[0] if not unit.piece.hidden]
        with battle.table.turn_of(side):
            battle.tell(
                RULE, "takes-the-field" if in_sight else "out-of-sight", side=camp.name, units=", ".join(in_sight)
            )


def _hide(battle: BattleRound, unit: Unit) -> None:
    foes = (other for other in battle.squares.values() if other.side != unit.side)
    lookout = min(foes, key=lambda foe: foe.square.steps_to(unit.square), default=None)
    difficulty = passive(lookout.piece.sheet, "awareness") if lookout else 0
    with battle.table.turn_of(unit.id):
        roll = unit_test(battle, unit, "stealth", difficulty=difficulty, against=lookout)
        unseen = roll.success and not (lookout and lookout.square.steps_to(unit.square) == 1)
        if unseen:
            battle.mark(unit, HIDDEN, True)
            battle.mark(unit, HAS_SURPRISE, True)
        battle.tell_side(unit.side, "war.hidden", "hides" if unseen else "fails-to-hide", unit=unit)
