"""A battle as the round loop plays it. Each phase takes one round of the loop, but for parley and orders."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.contract.odds import Odds
from engine.contract.sheets import Bar, SheetRules, Vitals, hurt_level
from engine.contract.story import Paragraph, Story
from engine.contract.tactics import PLAIN, USES_TACTICS, Intent
from engine.fields import Choice, Field, Problem, choices
from engine.rounds.audience import GM_ONLY, Audience, Onlooker
from engine.rounds.events import Event
from engine.rounds.inputs import SOMETHING_ELSE, Declaration, Order, Slot
from engine.rounds.rulings import apply_rulings
from engine.rounds.state import GONE, HIDDEN, PHASE, SQUARE, Piece, State
from engine.rounds.table import Table
from engine.rounds.workings import Sum
from engine.systems.d6.character import maximum_health
from engine.systems.d6.war import battle_plans, deployment, fog, forms, morale, opening, parley, turning_points
from engine.systems.d6.war.battle_round import BattleRound
from engine.systems.d6.war.battle_view import (
    DEPLOYMENT,
    ORDERS,
    OVER,
    PARLEY,
    VOLLEY,
    BattleView,
    phase_of,
    round_number,
)
from engine.systems.d6.war.commanding import AfterTurn, play_orders, play_volley
from engine.systems.d6.war.ground import Ground
from engine.systems.d6.war.house_rules import Catalogues
from engine.systems.d6.war.marks import (
    BURNING,
    FORMATION,
    HEALTH,
    MORALE,
    QUIET,
    RIDES_WITH,
    ROLE,
    SIEGE_PREFIXES,
    SKIPS_EMPTY_VOLLEY,
    SURRENDERED,
    WORKS,
)
from engine.systems.d6.war.odds import odds_of_orders
from engine.systems.d6.war.orders import KINDS, difficulty, obstacles, order_name, preview_gate_order
from engine.systems.d6.war.story import plan_battle
from engine.systems.d6.war.troops import UnitSheets, full_health
from engine.systems.d6.war.units import Unit, is_commander, is_present, is_unit
from engine.values import Readable, number, word
from engine.words import Text, message, text

QUIET_ROUNDS = 3
# A round is quiet unless it changes a mark or a sheet's field whose key starts with one of these.
_PROGRESS_KEYS = (SQUARE.key, HEALTH.key, MORALE.key, FORMATION.key, *SIEGE_PREFIXES, "gear_")
_SHOWN_MARKS = (HIDDEN, BURNING, WORKS)


def is_stalled(state: State) -> bool:
    """Say whether nothing has changed for three rounds, so that the GM should be asked to end the battle."""
    return state.phase == ORDERS and QUIET.of(state) >= QUIET_ROUNDS


class Battle(ConflictRules):
    """Units are the pieces that have a `commander`; leaders carry a character's sheet and declare.

    A leader has no square, but rides with a unit.
    """

    picks_targets = False
    plans_fill_orders = True

    def __init__(self, house_rules: Readable) -> None:
        self.catalogues = Catalogues.read(house_rules)
        self.unit_sheets = UnitSheets(self.catalogues)
        # Each leader of a side asks for the same sum, so the last is kept: the state, the rest asked, and the answer.
        self._last_filled: tuple[State, object, dict[str, Declaration]] | None = None

    def round_title(self, state: State) -> Text:
        """Name the round that `state` is about to play: "Deployment", "Opening volley", "Round 1"."""
        if phase_of(state) == ORDERS:
            return message("round.title", number=round_number(state)).as_text()
        return text(f"war.title-{phase_of(state)}")

    def sheet_rules(self, piece: Piece) -> SheetRules | None:
        return self.unit_sheets if is_unit(piece) else None

    def settings(self) -> tuple[Field, ...]:
        return forms.settings()

    def piece_settings(self) -> tuple[Field, ...]:
        return forms.piece_settings()

    def is_active(self, piece: Piece) -> bool:
        return is_present(piece)

    def who_sees(self, piece: Piece) -> Audience:
        return fog.who_sees(piece)

    def declarers(self, state: State) -> tuple[Piece, ...]:
        if state.phase == OVER:
            return ()
        leaders = (piece for piece in state.pieces if not is_unit(piece) and is_present(piece))
        return tuple(leader for leader in leaders if state.phase == ORDERS or is_commander(leader))

    def vitals(self, piece: Piece) -> Vitals:
        if not is_unit(piece):
            return Vitals(text(f"war.leader-{_leader_status(piece)}"))
        unit = Unit(self.catalogues, piece)
        conditions = [text(f"war.formation-{unit.formation}")] if unit.formation != "line" else []
        if unit.shaken:
            conditions.append(message("war.shaken", dice=unit.shaken).as_text())
        conditions += (text(f"war.condition-{mark.key}") for mark in _SHOWN_MARKS if mark.of(piece))
        health = Bar("health", text("war.figure-health"), unit.health, full_health(piece.sheet))
        return Vitals(text(f"war.morale-{_unit_status(unit)}"), (health,), tuple(conditions))

    def stride(self, state: State, piece: Piece) -> int:
        return Unit(self.catalogues, piece).movement() if is_unit(piece) else 0

    def attack_range(self, state: State, piece: Piece) -> int:
        if not is_unit(piece):
            return 0
        unit = Unit(self.catalogues, piece)
        return max((unit.troops.range, *(engine.range for engine in unit.engines)))

    def slots(self, state: State, piece: Piece) -> tuple[Slot, ...]:
        phase = phase_of(state)
        if is_unit(piece) or phase == OVER or not is_present(piece):
            return ()
        if phase == ORDERS:
            return forms.order_slots(state, piece)
        if not is_commander(piece):
            return ()
        if phase == PARLEY:
            return parley.slots(state, piece.side)
        view = BattleView(self.catalogues, state)
        return forms.volley_slots(view, state, piece.side) if phase == VOLLEY else deployment.slots(view, piece.side)

    def standing_order(self, state: State, piece: Piece) -> Declaration:
        """Deploy as usual, and refuse to parley. Later an absent leader gives no orders, and units carry on."""
        if phase_of(state) == DEPLOYMENT:
            return deployment.usual_orders(BattleView(self.catalogues, state), piece.side)
        return (Order("fight"),) if state.phase == PARLEY else ()

    def problems(self, state: State, piece: Piece, orders: Declaration) -> Iterator[Problem]:
        if not orders:
            return
        view = BattleView(self.catalogues, state)
        if phase_of(state) == DEPLOYMENT:
            yield from deployment.problems(view, piece.side, orders)
        elif state.phase == PARLEY:
            yield from parley.problems(orders)
        for index, unit, order, earlier in orders_to_units(view, orders):
            found = obstacles(view, unit, order, from_commander=is_commander(piece))
            if obstacle := next((each for each in found if not (each.temporary and earlier)), None):
                yield replace(obstacle.problem, field=f"{index}.{obstacle.problem.field}")
            preview_gate_order(view, unit, order)

    def remarks(self, state: State, piece: Piece, orders: Declaration) -> Iterator[Text]:
        view = BattleView(self.catalogues, state)
        if phase_of(state) == DEPLOYMENT:
            yield from deployment.remarks(view, piece.side)
        elif state.phase == PARLEY:
            yield from (offer.in_words(view.ground.camps[offer.side].name) for offer in parley.offers(state))
        elif state.phase == VOLLEY and forms.crews(view, piece.side):
            yield text("war.volley-help")
        elif state.phase == ORDERS:
            for _, unit, order, earlier in orders_to_units(view, orders):
                needed = difficulty(view, unit, order, earlier)
                yield message("war.difficulty", unit=unit.piece.name, order=order_name(order), needed=needed).as_text()

    def odds(self, state: State, piece: Piece, orders: Declaration, onlooker: Onlooker) -> tuple[Odds, ...]:
        return odds_of_orders(self.catalogues, state, piece, orders, onlooker)

    def likely_order(self, state: State, piece: Piece) -> Declaration:
        """Return the orders of the plan that suits the leader's side."""
        plan = battle_plans.natural_plan(self.catalogues, state, piece.side)
        return self.follow_tactic(state, piece, Intent(plan))

    def tactics(self) -> tuple[Choice, ...]:
        return choices("war.plan-", *battle_plans.PLANS)

    def usual_tactic(self, state: State, piece: Piece) -> str:
        return battle_plans.usual_plan(self.catalogues, state, piece)

    def follow_tactic(self, state: State, piece: Piece, intent: Intent) -> Declaration:
        """Fill the leader's unused orders by their commander's plan, giving no unit an order that has one already."""
        if state.phase != ORDERS:
            return intent.declared or self.standing_order(state, piece)
        commander = battle_plans.commander_of(state, piece.side) or piece
        plan = word(intent.side_plans.get(commander.id, {}), "tactic", intent.tactic)
        if plan == PLAIN:
            return intent.declared
        asked = (piece.side, plan, intent.side_orders | {piece.id: intent.declared})
        last = self._last_filled
        if last is None or last[0] is not state or last[1] != asked:
            last = self._last_filled = (state, asked, battle_plans.fill_orders(self.catalogues, state, *asked))
        return last[2].get(piece.id, ())

    def turning_point(self, before: State, after: State, events: Sequence[Event]) -> str:
        return turning_points.reason_to_stop(self.catalogues, before, after, events)

    def hurt_level(self, piece: Piece) -> int:
        """Go by morale alone, since a unit's Health is its own side's secret."""
        return hurt_level(1 if MORALE.of(piece) == "organised" else 0, 1)

    def was_harmed(self, before: Piece, after: Piece) -> bool:
        """Say whether a unit lost Health or was disorganised. Moving, and being ordered about, are no harm."""
        if not is_unit(after):
            return self.is_dead(after) and not self.is_dead(before)
        old, new = Unit(self.catalogues, before), Unit(self.catalogues, after)
        return new.health < old.health or new.shaken > old.shaken

    def side_names(self, state: State) -> dict[str, str]:
        return {side: camp.name for side, camp in Ground(self.catalogues, state).camps.items()}

    def plan_story(self, story: Story) -> list[Paragraph]:
        return plan_battle(story)

    def is_preliminary(self, state: State) -> bool:
        return state.phase != ORDERS

    def has_fallen(self, piece: Piece) -> bool:
        return self.is_dead(piece) or (is_unit(piece) and (SURRENDERED.of(piece) or MORALE.of(piece) == "routed"))

    def is_dead(self, piece: Piece) -> bool:
        return not is_present(replace(piece, marks=piece.marks | {GONE.key: False}))

    def play(self, table: Table, declarations: Mapping[str, Declaration]) -> None:
        this_round, phase = BattleRound(self.catalogues, table), phase_of(table.state)
        moments = {ruling.moment for ruling in table.inputs.rulings}

        def after_turn(piece_id: str) -> None:
            if piece_id in moments:
                apply_rulings(self, table, piece_id)
                this_round.refresh()

        _tell_other_attempts(this_round, declarations)
        if phase == OVER or parley.give_up(this_round, declarations):
            return
        if phase == DEPLOYMENT:
            deployment.play(this_round, declarations)
            _after_deployment(this_round, declarations, after_turn)
        elif phase == PARLEY and parley.play(this_round, declarations) and not table.state.decided:
            _after_parley(this_round, after_turn)
        elif phase == VOLLEY:
            play_volley(this_round, declarations, after_turn)
        elif phase == ORDERS:
            battle_plans.note_defiance(this_round)
            play_orders(this_round, declarations, after_turn)
            _count_quiet(table)
            turning_points.note_progress(table)
        for moment in sorted(moments & {*this_round.units, *this_round.leaders}):
            after_turn(moment)

    def harm(self, table: Table, piece: Piece, amount: int, track: str) -> None:
        this_round = BattleRound(self.catalogues, table)
        piece = table.piece(piece.id)
        if not is_present(piece):
            return
        if unit := this_round.units.get(piece.id):
            if amount > 0:
                morale.hurt(this_round, unit, Sum.of(amount, text("working.ruled"), carried=True))
            else:
                morale.restore_health(this_round, unit, Sum.of(-amount, text("working.ruled"), carried=True))
                this_round.tell_side(unit.side, "round.rulings", "regroups", unit=unit)
        else:
            _harm_leader(this_round, piece, amount)

    def judge(self, table: Table) -> None:
        """End the battle if at most one side still fights, or else replace any commander who is lost."""
        if table.state.phase != ORDERS:
            return
        this_round = BattleRound(self.catalogues, table)
        standing = {unit.side for unit in this_round.units.values() if unit.fighting}
        if len(standing) <= 1:
            parley.finish(this_round, winner=next(iter(standing), ""), rule="war.standing-orders")
            return
        present = [leader for leader in this_round.leaders.values() if is_present(leader)]
        led = {leader.side for leader in present if is_commander(leader)}
        for leader in present:
            if leader.side not in led:
                led.add(leader.side)
                this_round.mark_leader(leader, ROLE, "commander")
                this_round.tell("war.leader-death", "takes-command", leader=leader)

    def conclude(self, table: Table) -> None:
        """End the battle at the GM's word. The winner, if there is to be one, is then named in the aftermath."""
        if table.state.phase != OVER:
            parley.finish(BattleRound(self.catalogues, table), winner="", rule="war.standing-orders")


def orders_to_units(view: BattleView, orders: Declaration) -> Iterator[tuple[int, Unit, Order, int]]:
    """Yield each order with its slot, its unit and how many orders before it in the list are for that unit."""
    earlier: Counter[str] = Counter()
    for index, order in enumerate(orders):
        if order.action in KINDS and (unit := view.units.get(word(order.parameters, "unit"))):
            yield index, unit, order, earlier[unit.id]
            earlier[unit.id] += 1


def _after_deployment(this_round: BattleRound, declarations: Mapping[str, Declaration], after_turn: AfterTurn) -> None:
    """Go on to the parley. With tactics there is one only if terms came with a deployment."""
    table, offers = this_round.table, opening.offers_made(declarations)
    if USES_TACTICS.of(table.state) and not offers:
        play_volley(this_round, {}, after_turn)
        return
    table.set_state(PHASE, PARLEY)
    if offers:
        parley.play(this_round, offers)


def _after_parley(this_round: BattleRound, after_turn: AfterTurn) -> None:
    """Go on to the opening volley, and fire it at once if it has been aimed already or there is nothing to aim."""
    table = this_round.table
    table.set_state(PHASE, VOLLEY)
    this_round.tell(parley.RULE, "battle-begins")
    in_sight = (unit for unit in this_round.units.values() if unit.fighting and not unit.piece.hidden)
    empty = SKIPS_EMPTY_VOLLEY.of(table.state) and not any(unit.engines for unit in in_sight)
    if empty or USES_TACTICS.of(table.state):
        play_volley(this_round, {}, after_turn)


def _tell_other_attempts(this_round: BattleRound, declarations: Mapping[str, Declaration]) -> None:
    """Tell each side what its leaders try that no order covers, for the GM to rule on."""
    for leader_id, orders in declarations.items():
        leader = this_round.leaders[leader_id]
        for order in orders:
            if order.action == SOMETHING_ELSE:
                attempt = word(order.parameters, "text")
                this_round.tell_side(leader.side, "round.something-else", "tries", leader=leader, text=attempt)


def _harm_leader(this_round: BattleRound, leader: Piece, amount: int) -> None:
    most = maximum_health(leader.sheet)
    label, before = text("war.figure-health"), number(leader.sheet, "health", most)
    health = this_round.table.within_limits(leader, label, before, -amount, least=0, most=most)
    this_round.table.set_sheet(leader, "health", health, label)
    this_round.tell_side(leader.side, "round.rulings", "leader-health", leader=leader, health=health)
    if not health:
        escort = this_round.units.get(RIDES_WITH.of(leader))
        near = [other for other in this_round.beside(escort.square) if other.side == leader.side] if escort else []
        morale.kill_leader(this_round, leader, near)


def _leader_status(leader: Piece) -> str:
    if leader.gone:
        return "gone"
    if not is_present(leader):
        return "dead"
    return "commander" if is_commander(leader) else "lieutenant"


def _unit_status(unit: Unit) -> str:
    if SURRENDERED.of(unit.piece):
        return "surrendered"
    return "gone" if unit.piece.gone else unit.morale


def _count_quiet(table: Table) -> None:
    changed = any(change.key.startswith(_PROGRESS_KEYS) for event in table.events for change in event.changes)
    table.set_state(QUIET, None if changed else QUIET.of(table.state) + 1)
    if is_stalled(table.state):
        table.tell("war.standing-orders", "war.stalled", to=GM_ONLY, rounds=QUIET.of(table.state))
