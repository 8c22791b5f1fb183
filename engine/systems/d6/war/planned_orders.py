"""What a battle plan wants each unit to do this round."""

from collections import Counter
from collections.abc import Collection, Iterator

from engine.board import Square
from engine.rounds.inputs import Order
from engine.systems.d6.abilities import rank
from engine.systems.d6.war.battle_view import BattleView
from engine.systems.d6.war.ground import Area
from engine.systems.d6.war.lineup import CLIMBING_GEAR, RAMS, shoots_far
from engine.systems.d6.war.marks import CONTACT, RIDES_WITH
from engine.systems.d6.war.orders import GATE, difficulty, engines_for, gate_to_bombard, obstacles, square_of
from engine.systems.d6.war.storming import assault_order, breaks_gates, foot_of_the_wall, might_climb, place_on_the_wall
from engine.systems.d6.war.troops import LIQUIDS
from engine.systems.d6.war.units import Unit, is_commander, is_present
from engine.values import Value, flag, word

ADVANCE, HOLD, SKIRMISH, STORM, WITHDRAW = "advance", "hold", "skirmish", "storm", "withdraw"
# When there are more units than orders, these come first.
_PRESSING_FIRST = (
    "open_gate",
    "organise",
    "pour",
    "ambush",
    "charge",
    "withdraw",
    "attack",
    "bombard",
    "batter",
    "scale",
    "repel",
    "run",
    "move",
    "retreat",
    "rally",
)
# Only so many of the nearest foes are tried as targets, which keeps a large battle quick.
_FOES_TRIED = 4
# A roll is worth trying if it needs no more than this from each die.
_FAIR_DIE = 4.5
# A march is ordered afresh once its goal is further than this many squares from where it should now be.
_STALE_GOAL = 3


class Planner:
    """Works out one side's wishes from a view of what that side sees, which it uses as scratch paper."""

    def __init__(self, view: BattleView, side: str, plan: str) -> None:
        self.view, self.ground, self.side, self.plan = view, view.ground, side, plan
        self.army = [unit for unit in view.squares.values() if unit.side == side]
        self.enemy = {at: unit for at, unit in view.squares.items() if unit.side != side}
        self.staff = [leader for leader in view.leaders.values() if leader.side == side and is_present(leader)]
        self.guards = {RIDES_WITH.of(leader) for leader in self.staff if is_commander(leader)}
        self.fighters = [unit for unit in self.army if unit.fighting and not (unit.engines or shoots_far(unit))]
        # Where the plan has already sent someone.
        self.claimed: set[Square] = set()
        # How many units it has already set on each foe, by id.
        self.assailants: Counter[str] = Counter()

    def wishes(self, leaving_out: Collection[str]) -> list[tuple[Order, ...]]:
        """List the units that need an order, most pressing first, each as the orders that would do, best first."""
        free = (unit for unit in self.army if unit.id not in leaving_out and not unit.stopped)
        wished = [orders for unit in free if (orders := tuple(self._wishes_of(unit)))]
        return sorted(wished, key=lambda orders: _PRESSING_FIRST.index(orders[0].action))

    def _wishes_of(self, unit: Unit) -> Iterator[Order]:
        if self.plan == WITHDRAW:
            if unit.fighting and unit.order.action != "retreat":
                yield self._order(unit, "retreat", drop=unit.crawls)
            return
        recovery = self._order(unit, "rally" if unit.morale == "routed" else "organise")
        if unit.morale != "organised" and self._might_obey(unit, recovery):
            yield recovery
        if not unit.fighting or self._follows_own_order(unit):
            return
        if order := self._next_order(unit):
            self.assailants[word(order.parameters, "target")] += 1
            if not self._is_under_way(unit, order):
                yield order

    def _next_order(self, unit: Unit) -> Order | None:
        foes = self._foes_of(unit)
        if unit.piece.hidden:
            # Until the armies meet, it waits for someone to come close.
            near = (f for f in foes if CONTACT.of(self.ground) or self.view.metres(unit, f.square) <= unit.movement())
            ambush = self._possible(*(self._order(unit, "ambush", target=foe.id) for foe in near))
            if ambush or self._lies_in_wait():
                return ambush
        if adjacent := [foe for foe in foes if self.ground.touching(unit.square, foe.square)]:
            return self._in_melee(unit, max(adjacent, key=self._appeal))
        if order := self._at_the_walls(unit, foes):
            return order
        if not foes:
            return None if self.plan == HOLD else self._search(unit)
        if unit.engines:
            return self._with_engines(unit, foes)
        if shoots_far(unit) or (unit.troops.range and self.plan in (HOLD, SKIRMISH)):
            return self._with_missiles(unit, foes)
        return self._with_steel(unit, foes)

    def _in_melee(self, unit: Unit, foe: Unit) -> Order:
        if self.plan == SKIRMISH and unit.troops.range and unit.formation != "shield_wall":
            return self._order(unit, "withdraw", target=foe.id, drop=unit.hands_full)
        return self._order(unit, "attack", target=foe.id, drop=unit.hands_full)

    def _at_the_walls(self, unit: Unit, foes: list[Unit]) -> Order | None:
        """Return an order to pour on climbers or throw them off, or to let one's own army in."""
        if not self.ground.barriers_beside(unit.square):
            return None
        if not self.ground.has_walls(self.side):
            return self._possible(self._order(unit, "open_gate"))
        below = [foe for foe in foes if self.view.across_a_wall(unit, foe) and not self.ground.fort_at(foe.square)]
        if below and (liquid := next((key for key in reversed(LIQUIDS) if unit.count(key)), "")):
            return self._possible(self._order(unit, "pour", target=below[0].id, liquid=liquid))
        climbing = any(map(might_climb, below))
        broken_in = any(self.ground.fort_at(foe.square) for foe in foes)
        return self._order(unit, "repel") if climbing and not broken_in and not shoots_far(unit) else None

    def _with_engines(self, unit: Unit, foes: list[Unit]) -> Order | None:
        at_gate = self._order(unit, "bombard", target=GATE, drop=unit.hands_full)
        gate = gate_to_bombard(self.view, unit, at_gate) if self.plan == STORM and breaks_gates(unit) else None
        if gate and not self._way_to_any(unit, foes):
            return at_gate if engines_for(self.view, unit, gate, gate=True) else self._come_within(unit, gate)
        if in_range := [foe for foe in foes if engines_for(self.view, unit, foe.square)]:
            return self._order(unit, "bombard", target=self._best_mark(unit, in_range).id, drop=unit.hands_full)
        return self._come_within(unit, foes[0].square)

    def _with_missiles(self, unit: Unit, foes: list[Unit]) -> Order | None:
        in_range = [foe for foe in foes if self.view.can_hit(unit, foe)]
        if not in_range:
            return self._come_within(unit, foes[0].square)
        mark = self._best_mark(unit, in_range)
        dice = unit.troops.rank("marksmanship") - unit.shaken
        if self.plan != HOLD and self._defence_against(unit, mark) > _FAIR_DIE * dice:
            # Arrows are wasted here, so it goes in with the rest if there is a way.
            return self._with_steel(unit, foes) or self._order(unit, "attack", target=mark.id, drop=unit.hands_full)
        return self._order(unit, "attack", target=mark.id, drop=unit.hands_full)

    def _with_steel(self, unit: Unit, foes: list[Unit]) -> Order | None:
        if self._stays_in_reserve(unit):
            return None
        if charge := self._charge(unit, [foe for foe in foes[:_FOES_TRIED] if self._is_worth_a_charge(unit, foe)]):
            return charge
        if self._stands_fast(unit):
            post = place_on_the_wall(self.view, unit, foes, self.claimed)
            return self._march(unit, self._route(unit, post)) if post else None
        way = self._way_to_any(unit, foes)
        climbs = unit.hauled & CLIMBING_GEAR and not (way and unit.crawls)
        assaults = self.plan == STORM and (climbs or not way) and not self.ground.fort_at(unit.square)
        return (self._assault(unit) if assaults else None) or self._march(unit, way, drop=unit.crawls)

    def _charge(self, unit: Unit, foes: list[Unit]) -> Order | None:
        """Return a charge on the first of these foes that has room beside it, and keep that room for this unit."""
        if unit.formation == "shield_wall" or unit.crawls:
            return None
        for foe in sorted(foes, key=self._has_enough_on_it):
            if path := self.view.approach(unit, foe, running=True):
                self.view.squares[path[-1]] = unit
                return self._order(unit, "charge", target=foe.id, drop=unit.hands_full)
        return None

    def _assault(self, unit: Unit) -> Order | None:
        """Send a unit against a gate or a wall. One with no gear leaves that to those who have it, if any are left."""
        equipped = unit.hauled & (RAMS | CLIMBING_GEAR)
        if not equipped and any(other.fighting and breaks_gates(other) for other in self.army):
            return None
        if not (order := assault_order(self.view, unit)):
            return None
        if self._possible(order):
            return order
        post = foot_of_the_wall(self.view, unit, order.action, self.claimed)
        return self._march(unit, self._route(unit, post)) if post else None

    def _come_within(self, unit: Unit, square: Square) -> Order | None:
        """Move up until the square is in range, unless the plan is to hold."""
        metres = max((unit.troops.range, *(engine.range for engine in unit.engines)))
        if self.plan == HOLD:
            return None
        way = self._route(unit, square)
        in_range = (i for i, at in enumerate(way) if self.ground.board.metres_between(at, square) <= metres)
        free = (i for i in in_range if way[i] not in self.view.squares and way[i] not in self.claimed)
        return self._march(unit, way[: next(free, len(way)) + 1])

    def _search(self, unit: Unit) -> Order | None:
        """With nobody in sight, comb the cover in the enemy's zones, a different square each time."""
        if unit.order.action in ("move", "run") or unit.engines:
            return None
        zones = [camp.zone for camp in self.ground.camps.values() if camp.side != self.side]
        cover = [at for at, land in self.ground.features.items() if land.cover and any(z.holds(at) for z in zones)]
        if not cover:
            return None
        turn = self.view.round * len(self.army) + self.army.index(unit)
        # A prime stride visits every square before any comes round again.
        return self._march(unit, self._route(unit, cover[turn * 10_007 % len(cover)]))

    def _march(self, unit: Unit, way: list[Square], *, drop: bool = False) -> Order | None:
        """Return an order to go to the last free square of a route."""
        goal = next((at for at in reversed(way) if at not in self.view.squares and at not in self.claimed), None)
        if not goal or unit.formation == "shield_wall":
            return None
        self.claimed.add(goal)
        steps = way[: way.index(goal) + 1]
        walks = self.view.affordable(unit, steps) == len(steps) or (unit.crawls and not drop)
        return self._order(unit, "move" if walks else "run", square=str(goal), drop=drop)

    def _foes_of(self, unit: Unit) -> list[Unit]:
        """Return the foes in sight that still fight, nearest first."""
        fighting = (at for at, foe in self.enemy.items() if foe.morale != "routed")
        return [self.enemy[at] for at in sorted(fighting, key=lambda at: _apart(unit.square, at))]

    def _route(self, unit: Unit, goal: Square) -> list[Square]:
        return self.view.routes.find(unit.square, Area(goal, goal), unit.troops.moves, self.enemy)

    def _way_to_any(self, unit: Unit, foes: list[Unit]) -> list[Square]:
        """Return a route that ends beside one of the nearest foes, or nothing if they are all out of reach."""
        for foe in foes[:_FOES_TRIED]:
            way = self._route(unit, foe.square)
            if way and self.ground.touching(way[-1], foe.square):
                return way
        return []

    def _best_mark(self, unit: Unit, foes: list[Unit]) -> Unit:
        """Pick whom to shoot at: someone who can be hit, then whoever is about to break, then the nearest."""
        dice = unit.troops.rank("warfare" if unit.engines else "marksmanship") - unit.shaken

        def worth(foe: Unit) -> tuple[float, int]:
            return -max(0, self._defence_against(unit, foe) - 3.5 * dice), self._appeal(foe)

        return max(foes[: 2 * _FOES_TRIED], key=worth)

    def _appeal(self, foe: Unit) -> int:
        """Rate a target: best if one more hit routs it, and worst if more blows would be wasted on it."""
        if self._has_enough_on_it(foe):
            return -1
        return 1 if foe.morale == "disorganised" else 0

    def _has_enough_on_it(self, foe: Unit) -> bool:
        return self.assailants[foe.id] >= (2 if foe.morale == "disorganised" else 3)

    def _defence_against(self, unit: Unit, foe: Unit) -> int:
        """Guess a foe's Defence from what shows: its type, its formation, its gear and where it stands."""
        return self.view.defence(foe, unit, melee=False, marksmanship=not unit.engines)

    def _is_worth_a_charge(self, unit: Unit, foe: Unit) -> bool:
        """A unit that stands fast goes only for a foe inside its walls, or one that has closed with a friend."""
        if not self._stands_fast(unit):
            return True
        if fort := self.ground.fort_at(unit.square):
            return fort.area.holds(foe.square)
        engaged = any(friend.side == self.side for friend in self.view.beside(foe.square))
        return engaged and self.view.metres(unit, foe.square) <= unit.movement(running=True)

    def _stands_fast(self, unit: Unit) -> bool:
        screened = self.plan == SKIRMISH and any(u.fighting and (u.troops.range or u.engines) for u in self.army)
        return self.plan == HOLD or (screened and not unit.troops.range)

    def _stays_in_reserve(self, unit: Unit) -> bool:
        """The commander's unit goes in only in good order and after the others have, or if no others are left."""
        if unit.id not in self.guards or unit.hauled:
            return False
        others = [other for other in self.fighters if other is not unit and not other.piece.hidden]
        engaged = CONTACT.of(self.ground) or any(at.steps_to(u.square) == 1 for u in others for at in self.enemy)
        return bool(others) and (not engaged or unit.morale != "organised")

    def _lies_in_wait(self) -> bool:
        in_the_open = any(unit.fighting and not unit.piece.hidden for unit in self.army)
        return self.plan == HOLD or (in_the_open and not CONTACT.of(self.ground))

    def _follows_own_order(self, unit: Unit) -> bool:
        """Say whether a unit is still busy with an order that its leader chose, which the plan leaves alone."""
        order = unit.order
        if not order.action or flag(order.parameters, "planned"):
            return False
        if order.action not in ("attack", "bombard"):
            return order.action not in ("move", "run") or square_of(order) not in self.view.squares
        if word(order.parameters, "target") == GATE:
            return gate_to_bombard(self.view, unit, order) is not None
        target = self.view.foe(unit, word(order.parameters, "target"))
        return bool(target and target.fighting and (order.action == "bombard" or self.view.can_hit(unit, target)))

    def _is_under_way(self, unit: Unit, order: Order) -> bool:
        """Say whether the unit's standing order already does what this one would."""
        standing = unit.order
        if flag(order.parameters, "drop"):
            return False
        if order.action in ("move", "run") and standing.action in ("run", order.action):
            old, new = square_of(standing), square_of(order)
            return bool(old and new and old not in self.view.squares and old.steps_to(new) <= _STALE_GOAL)
        if standing.action != order.action or order.action in ("pour", "withdraw"):
            return False
        aim = word(standing.parameters, "target")
        if order.action == "attack":
            target = self.view.foe(unit, aim)
            struck = target if target and self.view.can_hit(unit, target) else self.view.nearest_in_reach(unit)
            return struck is not None and struck.id == word(order.parameters, "target")
        return aim == word(order.parameters, "target")

    def _might_obey(self, unit: Unit, order: Order) -> bool:
        dice = max((rank(leader.sheet, "warfare") for leader in self.staff), default=0)
        return difficulty(self.view, unit, order) <= 3.5 * dice

    def _possible(self, *orders: Order) -> Order | None:
        units = self.view.units
        return next((o for o in orders if not any(obstacles(self.view, units[word(o.parameters, "unit")], o))), None)

    @staticmethod
    def _order(unit: Unit, action: str, **parameters: Value) -> Order:
        return Order(action, {"unit": unit.id, **{key: value for key, value in parameters.items() if value}})


def _apart(one: Square, other: Square) -> tuple[int, int, Square]:
    return one.steps_to(other), abs(one.x - other.x) + abs(one.y - other.y), other
