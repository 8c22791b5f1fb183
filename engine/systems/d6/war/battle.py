"""A battle as the round loop plays it. Each phase takes one round of the loop, but for parley and orders."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.contract.odds import Odds
from engine.contract.sheets import Bar, SheetRules, Vitals
from engine.fields import Field, Problem
from engine.rounds.audience import GM_ONLY, Audience, Onlooker
from engine.rounds.inputs import SOMETHING_ELSE, Declaration, Order, Slot
from engine.rounds.rulings import apply_rulings
from engine.rounds.state import GONE, HIDDEN, PHASE, SQUARE, Piece, State
from engine.rounds.table import Table
from engine.systems.d6.character import maximum_health
from engine.systems.d6.war import deployment, fog, forms, morale, parley
from engine.systems.d6.war.commanding import play_orders, play_volley
from engine.systems.d6.war.fray import Fray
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
from engine.systems.d6.war.orders import KINDS, difficulty, obstacles, order_name, suppose_obeyed
from engine.systems.d6.war.plain_orders import plain_orders
from engine.systems.d6.war.prospects import odds_of_orders
from engine.systems.d6.war.scene import DEPLOYMENT, ORDERS, OVER, PARLEY, VOLLEY, Scene, battle_round, phase_of
from engine.systems.d6.war.troops import UnitSheets, full_health
from engine.systems.d6.war.units import Unit, is_commander, is_present, is_unit
from engine.values import Readable, number, word
from engine.words import Text, message, text

QUIET_ROUNDS = 3
# A round is quiet unless it changes a mark or a sheet's field whose key starts with one of these.
_SIGNS_OF_LIFE = (SQUARE.key, HEALTH.key, MORALE.key, FORMATION.key, *SIEGE_PREFIXES, "gear_")
_SHOWN_MARKS = (HIDDEN, BURNING, WORKS)


def is_stalled(state: State) -> bool:
    """Nothing has changed for three rounds, so the GM should be asked whether to end the battle."""
    return state.phase == ORDERS and QUIET.of(state) >= QUIET_ROUNDS


class Battle(ConflictRules):
    """Units are the pieces that have a `commander`; leaders carry a character's sheet and declare.

    A leader's marks are `role` (`lieutenant`, or else the commander), `unit` and `initiative`. Leaders have no square.
    """

    def __init__(self, house_rules: Readable) -> None:
        self.catalogues = Catalogues.read(house_rules)
        self.unit_sheets = UnitSheets(self.catalogues)

    def round_title(self, state: State) -> Text:
        """What to call the round that `state` is about to play: "Deployment", "Opening volley", "Round 1"."""
        if phase_of(state) == ORDERS:
            return message("round.title", number=battle_round(state)).as_text()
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
            role = "commander" if is_commander(piece) else "lieutenant"
            return Vitals(text(f"war.leader-{role if is_present(piece) else 'gone' if piece.gone else 'dead'}"))
        unit = Unit(self.catalogues, piece)
        state = "surrendered" if SURRENDERED.of(piece) else "gone" if piece.gone else unit.morale
        conditions = [text(f"war.formation-{unit.formation}")] if unit.formation != "line" else []
        if unit.shaken:
            conditions.append(message("war.shaken", dice=unit.shaken).as_text())
        conditions += (text(f"war.condition-{mark.key}") for mark in _SHOWN_MARKS if mark.of(piece))
        health = Bar("health", text("war.figure-health"), unit.health, full_health(piece.sheet))
        return Vitals(text(f"war.morale-{state}"), (health,), tuple(conditions))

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
        scene = Scene(self.catalogues, state)
        return forms.volley_slots(scene, state, piece.side) if phase == VOLLEY else deployment.slots(scene, piece.side)

    def standing_order(self, state: State, piece: Piece) -> Declaration:
        """An absent leader gives no orders, and the units carry on with theirs."""
        if phase_of(state) == DEPLOYMENT:
            return deployment.usual_orders(Scene(self.catalogues, state), piece.side)
        return (Order("fight"),) if state.phase == PARLEY else ()

    def problems(self, state: State, piece: Piece, orders: Declaration) -> Iterator[Problem]:
        if not orders:
            return
        scene = Scene(self.catalogues, state)
        if phase_of(state) == DEPLOYMENT:
            yield from deployment.problems(scene, piece.side, orders)
        elif state.phase == PARLEY:
            yield from parley.problems(orders)
        for index, unit, order, earlier in orders_to_units(scene, orders):
            found = obstacles(scene, unit, order, from_commander=is_commander(piece))
            if obstacle := next((each for each in found if not (each.passing and earlier)), None):
                yield replace(obstacle.problem, field=f"{index}.{obstacle.problem.field}")
            suppose_obeyed(scene, unit, order)

    def remarks(self, state: State, piece: Piece, orders: Declaration) -> Iterator[Text]:
        scene = Scene(self.catalogues, state)
        if phase_of(state) == DEPLOYMENT:
            yield from deployment.remarks(scene, piece.side)
        elif state.phase == PARLEY:
            yield from (offer.in_words(scene.ground.camps[offer.side].name) for offer in parley.offers(state))
        elif state.phase == VOLLEY and forms.crews(scene, piece.side):
            yield text("war.volley-help")
        elif state.phase == ORDERS:
            for _, unit, order, earlier in orders_to_units(scene, orders):
                needed = difficulty(scene, unit, order, earlier)
                yield message("war.difficulty", unit=unit.piece.name, order=order_name(order), needed=needed).as_text()

    def odds(self, state: State, piece: Piece, orders: Declaration, onlooker: Onlooker) -> tuple[Odds, ...]:
        return odds_of_orders(self.catalogues, state, piece, orders, onlooker)

    def likely_order(self, state: State, piece: Piece) -> Declaration:
        if state.phase != ORDERS:
            return self.standing_order(state, piece)
        return plain_orders(Scene(self.catalogues, state), piece, len(self.slots(state, piece)))

    def is_preliminary(self, state: State) -> bool:
        return state.phase != ORDERS

    def has_fallen(self, piece: Piece) -> bool:
        return self.is_dead(piece) or (is_unit(piece) and (piece.gone or MORALE.of(piece) == "routed"))

    def is_dead(self, piece: Piece) -> bool:
        return not is_present(replace(piece, marks=piece.marks | {GONE.key: False}))

    def play(self, table: Table, declarations: Mapping[str, Declaration]) -> None:
        fray, phase = Fray(self.catalogues, table), phase_of(table.state)
        moments = {ruling.moment for ruling in table.inputs.rulings}

        def after_turn(piece_id: str) -> None:
            if piece_id in moments:
                apply_rulings(self, table, piece_id)
                fray.refresh()

        for leader in (fray.leaders[key] for key in declarations):
            for order in (order for order in declarations[leader.id] if order.action == SOMETHING_ELSE):
                attempt = word(order.parameters, "text")
                fray.whisper(leader.side, "round.something-else", "tries", leader=leader, text=attempt)
        if phase == OVER or parley.give_up(fray, declarations):
            return
        if phase == DEPLOYMENT:
            deployment.play(fray, declarations)
            table.set_state(PHASE, PARLEY)
        elif phase == PARLEY and parley.play(fray, declarations) and not table.state.decided:
            table.set_state(PHASE, VOLLEY)
            fray.tell(parley.RULE, "battle-begins")
            in_sight = (unit for unit in fray.units.values() if unit.fighting and not unit.piece.hidden)
            if SKIPS_EMPTY_VOLLEY.of(table.state) and not any(unit.engines for unit in in_sight):
                play_volley(fray, {}, after_turn)
        elif phase == VOLLEY:
            play_volley(fray, declarations, after_turn)
        elif phase == ORDERS:
            play_orders(fray, declarations, after_turn)
            _count_quiet(table)
        for moment in sorted(moments & {*fray.units, *fray.leaders}):
            after_turn(moment)

    def harm(self, table: Table, piece: Piece, amount: int, track: str) -> None:
        fray = Fray(self.catalogues, table)
        if not is_present(piece := table.piece(piece.id)):
            return
        if unit := fray.units.get(piece.id):
            if amount > 0:
                morale.hurt(fray, unit, amount)
            else:
                morale.set_health(fray, unit, unit.health - amount)
                fray.whisper(unit.side, "round.rulings", "regroups", unit=unit)
            return
        most = maximum_health(piece.sheet)
        health = max(0, min(most, number(piece.sheet, "health", most) - amount))
        table.set_sheet(piece, "health", health, text("war.figure-health"))
        fray.whisper(piece.side, "round.rulings", "leader-health", leader=piece, health=health)
        if not health:
            escort = fray.units.get(RIDES_WITH.of(piece))
            near = [other for other in fray.beside(escort.square) if other.side == piece.side] if escort else []
            morale.kill_leader(fray, piece, near)

    def judge(self, table: Table) -> None:
        if table.state.phase != ORDERS:
            return
        fray = Fray(self.catalogues, table)
        standing = {unit.side for unit in fray.units.values() if unit.fighting}
        if len(standing) <= 1:
            parley.finish(fray, next(iter(standing), ""), "war.standing-orders")
            return
        present = [leader for leader in fray.leaders.values() if is_present(leader)]
        led = {leader.side for leader in present if is_commander(leader)}
        for leader in present:
            if leader.side not in led:
                led.add(leader.side)
                fray.mark_leader(leader, ROLE, "commander")
                fray.tell("war.leader-death", "takes-command", leader=leader)

    def conclude(self, table: Table) -> None:
        """The GM ends it. The winner, if there is to be one, is then named in the aftermath."""
        if table.state.phase != OVER:
            parley.finish(Fray(self.catalogues, table), "", "war.standing-orders")


def orders_to_units(scene: Scene, orders: Declaration) -> Iterator[tuple[int, Unit, Order, int]]:
    """Each order with its slot, its unit and how many orders before it in the list are for that unit."""
    earlier: Counter[str] = Counter()
    for index, order in enumerate(orders):
        if order.action in KINDS and (unit := scene.units.get(word(order.parameters, "unit"))):
            yield index, unit, order, earlier[unit.id]
            earlier[unit.id] += 1


def _count_quiet(table: Table) -> None:
    changed = any(change.key.startswith(_SIGNS_OF_LIFE) for event in table.events for change in event.changes)
    table.set_state(QUIET, None if changed else QUIET.of(table.state) + 1)
    if is_stalled(table.state):
        table.tell("war.standing-orders", "war.stalled", to=GM_ONLY, rounds=QUIET.of(table.state))
