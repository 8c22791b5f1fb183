"""A Sistema D10 fight: the GM's settings, what the absent do, and the turns of a round."""

from collections.abc import Callable, Iterable, Mapping

from engine.contract.conflict import ConflictRules
from engine.contract.odds import Odds
from engine.contract.sheets import Vitals
from engine.contract.tactics import Intent, Resource
from engine.dice import Roll
from engine.dice.results import sum_of
from engine.fields import Choice, Field, Problem, choices
from engine.rounds.audience import Onlooker
from engine.rounds.inputs import Declaration, Order, Slot
from engine.rounds.marks import Mark
from engine.rounds.state import Effect, Piece, State
from engine.rounds.table import Table
from engine.rounds.targets import foes
from engine.rounds.turns import take_turns
from engine.systems.d10 import arms, casting, manoeuvres, maths, movement, order_check, other_actions, tactics
from engine.systems.d10.adapting import adapted
from engine.systems.d10.character import SIZES, Character, can_fight
from engine.systems.d10.checks import VISIBILITY_FIELD, check_test
from engine.systems.d10.fight_round import FightRound
from engine.systems.d10.house_rules import HouseRules
from engine.systems.d10.initiative import turn_order
from engine.systems.d10.marks import (
    CONCEALED,
    COVER,
    HEIGHT,
    HELD,
    IMMOBILISED,
    POSTURE,
    RUNNING,
    SIZE,
    TICKED,
    UNSTEADY,
)
from engine.systems.d10.offer import Offer
from engine.systems.d10.order_odds import OrderOdds
from engine.systems.d10.purse import purse
from engine.systems.d10.strikes import COVERS, HEIGHTS, POSTURES
from engine.systems.d10.wounds import change_life, tell_if_fallen
from engine.values import Values, number, word
from engine.words import Text, text

ACTIONS: Mapping[str, Callable[[FightRound, Piece, Order], None]] = {
    "attack": manoeuvres.attack,
    "multiple": manoeuvres.multiple,
    "called": manoeuvres.called,
    "disarm": manoeuvres.disarm,
    "grapple": manoeuvres.grapple,
    "trip": manoeuvres.trip,
    "weapon_power": casting.weapon_and_power,
    **dict.fromkeys(("power_harm", "power_shield", "power_boost", "power_control"), casting.use_power),
    "move": other_actions.move,
    "draw": other_actions.draw,
    "reload": other_actions.reload,
    "skill": other_actions.use_skill,
    "item": other_actions.use_item,
    "talk": other_actions.talk,
    "hold": other_actions.hold,
    "flee": other_actions.flee,
    "yield": other_actions.surrender,
}
ATTACKS = (*order_check.WEAPON_ACTIONS, *casting.HOSTILE)
# The difficulty of a morale check: easy for a steady side, and normal for a shaky one.
STEADY_MORALE, SHAKY_MORALE = 6, 9


class D10Fight(ConflictRules):
    fine_print = (*ConflictRules.fine_print, "adapts", "second", "third", "guard", "hero_attack", "hero_defence")

    def __init__(self, rules: HouseRules) -> None:
        self.rules = rules
        self._purse = purse(rules)

    def is_active(self, piece: Piece) -> bool:
        return not piece.gone and can_fight(piece)

    def is_dead(self, piece: Piece) -> bool:
        return number(piece.sheet, "life") <= maths.DEAD_AT

    def vitals(self, piece: Piece) -> Vitals:
        return Character(self.rules, piece).vitals()

    def life(self, piece: Piece) -> tuple[int, int]:
        return number(piece.sheet, "life"), maths.maximum_life(number(piece.sheet, "constitution"))

    def settings(self) -> tuple[Field, ...]:
        return (VISIBILITY_FIELD,)

    def piece_settings(self) -> tuple[Field, ...]:
        def pick(mark: Mark[str], options: Iterable[str], rule: str, *first: Choice) -> Field:
            listed = (*first, *choices(f"d10.{mark.key}-", *options))
            return Field(mark.key, text(f"d10.{mark.key}"), "choice", choices=listed, rule=f"d10.{rule}")

        flags = (CONCEALED, UNSTEADY, RUNNING, IMMOBILISED)
        return (
            pick(COVER, COVERS, "cover"),
            pick(POSTURE, POSTURES, "circumstance"),
            pick(HEIGHT, HEIGHTS, "circumstance"),
            pick(SIZE, SIZES, "crowding", Choice("", text("d10.as-on-sheet"))),
            *(Field(mark.key, text(f"d10.{mark.key}"), "flag", rule="d10.circumstance") for mark in flags),
        )

    def tracks(self) -> tuple[Choice, ...]:
        return Choice("life", text("d10.life")), Choice("power_points", text("d10.power-points"))

    def stride(self, state: State, piece: Piece) -> int:
        return movement.STEP if Character(self.rules, piece).prone else movement.RUN

    def attack_range(self, state: State, piece: Piece) -> int:
        return max((arm.range for arm in arms.usable(Character(self.rules, piece))), default=0)

    def harm(self, table: Table, piece: Piece, amount: int, track: str) -> None:
        character = Character(self.rules, table.piece(piece.id))
        if track == "power_points":
            most = max(character.power_points, character.maximum_power_points)
            label = text("d10.power-points")
            left = table.within_limits(piece, label, character.power_points, -amount, least=0, most=most)
            table.set_sheet(piece, track, left, label)
        else:
            change_life(table, character, -amount)
        table.tell("d10.life", "d10.sheet-changes", piece=piece, minor=True)
        tell_if_fallen(table, character)

    def slots(self, state: State, piece: Piece) -> tuple[Slot, ...]:
        return Offer(self, state, Character(self.rules, piece)).slots()

    def fill_in(self, state: State, piece: Piece, orders: Declaration) -> Declaration:
        return Offer(self, state, Character(self.rules, piece)).fill_in(orders)

    def problems(self, state: State, piece: Piece, orders: Declaration) -> Iterable[Problem]:
        return order_check.problems(self, state, Character(self.rules, piece), orders)

    def remarks(self, state: State, piece: Piece, orders: Declaration) -> Iterable[Text]:
        return [remark.as_text() for remark in order_check.remarks(self, state, Character(self.rules, piece), orders)]

    def odds(self, state: State, piece: Piece, orders: Declaration, onlooker: Onlooker) -> tuple[Odds, ...]:
        return tuple(OrderOdds(self, state, onlooker).of(Character(self.rules, piece), orders))

    def purse(self) -> tuple[Resource, ...]:
        return self._purse

    def follow_tactic(self, state: State, piece: Piece, intent: Intent) -> Declaration:
        return tactics.follow_tactic(self, state, Character(self.rules, piece), intent)

    def morale_roll(self, table: Table, piece: Piece, *, shaky: bool) -> Roll:
        test = check_test(Character(self.rules, piece), "morale", SHAKY_MORALE if shaky else STEADY_MORALE)
        return table.roll(piece, "morale", test.throw)

    def steadiness(self, piece: Piece) -> int:
        character = Character(self.rules, piece)
        return character.attribute("wisdom") + sum_of(character.penalties)

    def can_flee(self, state: State, piece: Piece) -> bool:
        floored = Character(self.rules, piece).prone and movement.engaged_with(self, state, piece)
        return not floored and not IMMOBILISED.of(piece) and super().can_flee(state, piece)

    def keeps_out_when_absent(self, state: State, piece: Piece) -> bool:
        return word(piece.sheet, "order_absent") == "hold" or self._flees_when_absent(piece)

    def _flees_when_absent(self, piece: Piece) -> bool:
        absent = word(piece.sheet, "order_absent")
        return absent == "flee" or (absent == "careful" and maths.wound_penalty(*self.life(piece)) < 0)

    def standing_order(self, state: State, piece: Piece) -> Declaration:
        character, absent = Character(self.rules, piece), word(piece.sheet, "order_absent", "fight")
        if self._flees_when_absent(piece):
            return (Order("flee"),)
        foe = next(iter(foes(self, state, piece)), None)
        # Someone in hiding stays there until told otherwise.
        if absent == "hold" or foe is None or piece.hidden:
            return (Order("hold"),)
        for order in self._ways_to_attack(character, foe, casts=absent == "cast"):
            if not any(self.problems(state, piece, (order,))):
                return (order,)
        far = foe.square and not state.in_reach(piece, foe)
        return (Order("move", {"square": str(foe.square)}) if far else Order("hold"),)

    def _ways_to_attack(self, character: Character, foe: Piece, *, casts: bool) -> Iterable[Order]:
        """Yield the orders that an absent player's character might attack with, best first."""
        powers = character.powers if casts else {}
        for power, top in powers.items():
            for level in range(top, -1, -1):
                given: Values = {"power": power.key, "level": level, "targets": ({"target": foe.id},)}
                yield Order("power_harm", given if foe.square and character.piece.square else given | {"metres": 10})
        if (empty := arms.reloadable(character)) and empty.shots_left == 0:
            yield Order("reload")
        usable = arms.usable(character)
        for arm in usable:
            # Nobody throws away a weapon they could swing, or punches with one at their belt, unless told to.
            wasteful = arm.id != arm.key if arm.key else len(usable) > 1 and "martial_arts" not in character.skills
            if not wasteful:
                yield Order("attack", {"target": foe.id, "weapon": arm.id})

    def play(self, table: Table, declarations: Mapping[str, Declaration]) -> None:
        for piece in table.state.pieces:
            character = Character(self.rules, piece)
            in_hand = arms.held(character)
            table.set_mark(piece, TICKED, " ".join(arms.ticked(character)))
            table.set_mark(piece, HELD, in_hand.key if in_hand else "")
        table.settle()
        fight_round = FightRound(self.rules, self, table, declarations)
        joint = manoeuvres.JointAttacks(fight_round)
        take_turns(
            self,
            table,
            turn_order(fight_round),
            declarations,
            lambda p, o: _play_turn(fight_round, joint, p, o),
            "d10.delay",
        )
        joint.release(everyone=True)
        # The penalty is for the next round alone, but is laid on now so that it shows while orders are chosen.
        for piece in map(table.piece, fight_round.tripped):
            table.add_effect(piece, Effect("shaken", text("d10.shaken"), until=table.state.round + 1, modifier=-1))
        table.settle()


def _lost_to_fumble(fight_round: FightRound, piece: Piece, order: Order) -> bool:
    """A fumble costs the rest of the round's attacks and movement."""
    return piece.id in fight_round.fumbled and order.action in (*ATTACKS, "move", "flee")


def _can_act_again(fight_round: FightRound, piece: Piece, order: Order) -> bool:
    if order.action in ATTACKS and manoeuvres.is_pointless(fight_round, piece, order):
        return False
    able = fight_round.is_able(piece) and not _lost_to_fumble(fight_round, piece, order)
    return able and fight_round.character(piece).hero_points > 0


def _play_turn(fight_round: FightRound, joint: manoeuvres.JointAttacks, piece: Piece, orders: Declaration) -> None:
    """Play one piece's turn: any free item, its action, and the extra action that a hero point buys."""
    first, *rest = adapted(fight_round, piece, orders[0]), *orders[1:]
    if first.action != "item" and word(orders[0].parameters, "item"):
        other_actions.use_item(fight_round, piece, orders[0])
    if _lost_to_fumble(fight_round, piece, first):
        fight_round.table.tell("d10.fumble", "d10.still-recovering", piece=piece)
    elif first.action == "joint":
        joint.take_turn(piece, first)
    elif play := ACTIONS.get(first.action):
        play(fight_round, piece, first)
    fight_round.ambushing.clear()
    extra = next((order for order in rest if order.action in ACTIONS), None)
    if extra and _can_act_again(fight_round, piece, extra):
        fight_round.spend_hero_point(piece, "d10.acts-again")
        ACTIONS[extra.action](fight_round, fight_round.table.piece(piece.id), extra)
        fight_round.ambushing.clear()
    joint.release()
