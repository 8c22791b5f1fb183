"""A Sistema D10 fight: the GM's settings, what the absent do, and the turns of a round."""

from collections.abc import Callable, Iterable, Mapping

from engine.contract.conflict import ConflictRules
from engine.contract.odds import Odds
from engine.contract.sheets import Vitals
from engine.fields import Choice, Field, Problem, choices
from engine.rounds.audience import Onlooker
from engine.rounds.inputs import Declaration, Order, Slot
from engine.rounds.state import Effect, Piece, State
from engine.rounds.table import Table
from engine.rounds.targets import foes
from engine.rounds.turns import take_turns
from engine.systems.d10 import arms, casting, deeds, foresight, manoeuvres, maths, movement
from engine.systems.d10.bout import Bout
from engine.systems.d10.character import SIZES, Character
from engine.systems.d10.checks import VISIBILITY
from engine.systems.d10.house_rules import HouseRules
from engine.systems.d10.initiative import turn_order
from engine.systems.d10.offer import Offer
from engine.systems.d10.prospects import Prospects
from engine.systems.d10.strikes import COVERS, HEIGHTS, POSTURES
from engine.systems.d10.wounds import change_life, tell_if_fallen
from engine.values import Values, word
from engine.words import Text, text

PLAYS: Mapping[str, Callable[[Bout, Piece, Order], None]] = {
    "attack": manoeuvres.attack,
    "multiple": manoeuvres.multiple,
    "called": manoeuvres.called,
    "disarm": manoeuvres.disarm,
    "grapple": manoeuvres.grapple,
    "trip": manoeuvres.trip,
    "weapon_power": casting.weapon_and_power,
    **dict.fromkeys(("power_harm", "power_shield", "power_boost", "power_control"), casting.use_power),
    "move": deeds.move,
    "draw": deeds.draw,
    "reload": deeds.reload,
    "skill": deeds.use_skill,
    "item": deeds.use_item,
    "talk": deeds.talk,
    "hold": deeds.hold,
    "flee": deeds.flee,
}


class D10Fight(ConflictRules):
    fine_print = (*ConflictRules.fine_print, "second", "third", "guard", "hero_attack", "hero_defence")

    def __init__(self, rules: HouseRules) -> None:
        self.rules = rules

    def is_active(self, piece: Piece) -> bool:
        return not piece.gone and Character(self.rules, piece).conscious

    def is_dead(self, piece: Piece) -> bool:
        return Character(self.rules, piece).dead

    def vitals(self, piece: Piece) -> Vitals:
        return Character(self.rules, piece).vitals()

    def settings(self) -> tuple[Field, ...]:
        return (VISIBILITY,)

    def piece_settings(self) -> tuple[Field, ...]:
        def pick(key: str, options: Iterable[str], rule: str, *first: Choice) -> Field:
            listed = (*first, *choices(f"d10.{key}-", *options))
            return Field(key, text(f"d10.{key}"), "choice", choices=listed, rule=f"d10.{rule}")

        marks = ("concealed", "unsteady", "running", "immobilised")
        return (
            pick("cover", COVERS, "cover"),
            pick("posture", POSTURES, "circumstance"),
            pick("height", HEIGHTS, "circumstance"),
            pick("size", SIZES, "crowding", Choice("", text("d10.as-on-sheet"))),
            *(Field(key, text(f"d10.{key}"), "flag", rule="d10.circumstance") for key in marks),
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
            table.set_sheet(
                piece, track, maths.clamp(character.power_points - amount, 0, most), text("d10.power-points")
            )
        else:
            change_life(table, character, -amount)
        table.tell("d10.life", "d10.sheet-changes", piece=piece, minor=True)
        tell_if_fallen(table, character)

    def slots(self, state: State, piece: Piece) -> tuple[Slot, ...]:
        return Offer(self, state, Character(self.rules, piece)).slots()

    def problems(self, state: State, piece: Piece, orders: Declaration) -> Iterable[Problem]:
        return foresight.problems(self, state, Character(self.rules, piece), orders)

    def remarks(self, state: State, piece: Piece, orders: Declaration) -> Iterable[Text]:
        return [remark.as_text() for remark in foresight.remarks(self, state, Character(self.rules, piece), orders)]

    def odds(self, state: State, piece: Piece, orders: Declaration, onlooker: Onlooker) -> tuple[Odds, ...]:
        return tuple(Prospects(self, state, onlooker).of(Character(self.rules, piece), orders))

    def standing_order(self, state: State, piece: Piece) -> Declaration:
        character, absent = Character(self.rules, piece), word(piece.sheet, "order_absent", "fight")
        if absent == "flee" or (absent == "careful" and maths.wound_penalty(character.life, character.maximum_life)):
            return (Order("flee"),)
        foe = next(iter(foes(self, state, piece)), None)
        # Someone in hiding stays there until told otherwise.
        if absent == "hold" or foe is None or piece.hidden:
            return (Order("hold"),)
        for order in self._ways_to_attack(character, foe, absent == "cast"):
            if not any(self.problems(state, piece, (order,))):
                return (order,)
        far = foe.square and not state.in_reach(piece, foe)
        return (Order("move", {"square": str(foe.square)}) if far else Order("hold"),)

    def _ways_to_attack(self, character: Character, foe: Piece, casts: bool) -> Iterable[Order]:
        for power, top in character.powers.items() if casts else ():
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
            in_hand = arms.held(Character(self.rules, piece))
            table.set_mark(piece, "held", in_hand.key if in_hand else "")
        table.settle()
        bout = Bout(self.rules, self, table, declarations)
        joint = manoeuvres.JointAttacks(bout)
        take_turns(self, table, turn_order(bout), declarations, lambda p, o: _turn(bout, joint, p, o), "d10.delay")
        joint.release(everyone=True)
        # The penalty is for the next round alone, but is laid on now so that it shows while orders are chosen.
        for piece in map(table.piece, bout.tripped):
            table.add_effect(piece, Effect("shaken", text("d10.shaken"), table.state.round + 1, -1))
        table.settle()


def _turn(bout: Bout, joint: manoeuvres.JointAttacks, piece: Piece, orders: Declaration) -> None:
    bout.fumbled.discard(piece.id)
    first, *rest = orders
    if first.action != "item" and word(first.parameters, "item"):
        deeds.use_item(bout, piece, first)
    if first.action == "joint":
        joint.take_turn(piece, first)
    elif play := PLAYS.get(first.action):
        play(bout, piece, first)
    bout.ambushing.clear()
    extra = next((order for order in rest if order.action in PLAYS), None)
    if extra and bout.can_go_on(piece) and bout.now(piece).hero_points:
        bout.spend_hero_point(piece, "d10.acts-again")
        PLAYS[extra.action](bout, bout.table.piece(piece.id), extra)
        bout.ambushing.clear()
    joint.release()
