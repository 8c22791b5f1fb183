"""The odds of a list of orders."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.contract.odds import Odds
from engine.dice import Roll, parse
from engine.dice.results import sum_of
from engine.dice.tree import Pool
from engine.rounds.audience import Onlooker
from engine.rounds.inputs import Declaration, Inputs, Order
from engine.rounds.state import Piece, State
from engine.rounds.table import Table
from engine.systems.d6.odds import pool_odds
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.battle_view import ORDERS, VOLLEY
from engine.systems.d6.war.fog import seen_by_side, who_sees
from engine.systems.d6.war.house_rules import Catalogues
from engine.systems.d6.war.obeying import has_already_acted, obey
from engine.systems.d6.war.orders import KINDS, difficulty, obstacles, order_name
from engine.systems.d6.war.rolls import leader_test
from engine.systems.d6.war.siege import bombard
from engine.systems.d6.war.units import Unit, is_commander
from engine.values import word
from engine.words import Text, message, text


def odds_of_orders(
    catalogues: Catalogues, state: State, leader: Piece, orders: Declaration, onlooker: Onlooker
) -> tuple[Odds, ...]:
    """Return the odds of each order and of the test that follows it.

    The orders are walked through on a spare table, from which only each test's pool and difficulty are read.
    """
    if state.phase not in (VOLLEY, ORDERS):
        return ()
    outward = seen_by_side(catalogues, state, leader.side).pieces
    known = tuple(state.piece(each.id) if onlooker.knows_numbers_of(each.id) else each for each in outward)
    battle = BattleRound(catalogues, Table(replace(state, pieces=known), Inputs(), _LowestDice(), who_sees))
    found: list[Odds] = []
    for slot, order in enumerate(orders):
        unit = battle.units.get(word(order.parameters, "unit"))
        if order.action in KINDS and unit and onlooker.knows_numbers_of(unit.id):
            found += (replace(odds, slot=slot) for odds in _walk_through(battle, leader, unit, order, onlooker))
    return tuple(found)


class _LowestDice:
    """Dice that hit nobody, so that the field stays as the leader sees it."""

    def at(self, address: str) -> "_LowestDice":
        return self

    def draw(self, low: int, high: int) -> int:
        return low


def _walk_through(battle: BattleRound, leader: Piece, unit: Unit, order: Order, onlooker: Onlooker) -> Iterator[Odds]:
    table, name = battle.table, order_name(order)
    if has_already_acted(battle, unit, order):
        return
    given = None
    if table.state.phase == ORDERS:
        if any(obstacles(battle, unit, order, from_commander=is_commander(leader))):
            return
        needed = difficulty(battle, unit, order, battle.orders_to[unit.id])
        given = leader_test(battle, leader, "order", "command", difficulty=needed)
        battle.orders_to[unit.id] += 1
        yield from _odds_of(given, message("odds.order", unit=unit.piece.name, order=name).as_text(), given.target)
    table.settle()
    earlier = len(table.events)
    with table.turn_of(unit.id):
        if given:
            obey(battle, unit, order, given)
        else:
            bombard(battle, unit, order)
    table.settle()
    rolls = (shown for event in table.events[earlier:] for shown in event.rolls)
    if own := next((shown for shown in rolls if shown.address.startswith(f"{unit.id}/{unit.id}/action/")), None):
        label = message("odds.unit-test", unit=unit.piece.name, test=own.roll.label or name).as_text()
        target = own.roll.target if onlooker.sees(own.target_audience) else None
        notes = (text("odds.if-obeyed"),) if given else ()
        yield from (replace(odds, notes=notes) for odds in _odds_of(own.roll, label, target))


def _odds_of(roll: Roll, label: Text, target: int | None) -> Iterator[Odds]:
    pool = parse(roll.notation).tree if roll.dice else Pool(0)
    if isinstance(pool, Pool):
        yield pool_odds(label, pool, sum_of(roll.modifiers), target)
