"""Attacks with weapons and bare hands, in each of their forms."""

from collections.abc import Callable

from msgspec.structs import replace

from engine.dice import Modifier
from engine.dice.results import sum_of
from engine.rounds.inputs import Order
from engine.rounds.state import Effect, Piece
from engine.rounds.targets import aim, attack_arrow
from engine.rounds.walking import approach
from engine.systems.d10 import arms, maths, movement
from engine.systems.d10.arms import UNARMED, Arm
from engine.systems.d10.bout import Bout
from engine.systems.d10.character import Character, modifiers
from engine.systems.d10.house_rules import Weapon
from engine.systems.d10.rolls import Test
from engine.systems.d10.strikes import Strike, commit, deliver, is_outmatched, land, provoke, reveal, roll_damage
from engine.values import flag, number, rows, word
from engine.words import Text, text


def called_multiplier(order: Order) -> int:
    return {"2": 2, "3": 3}.get(word(order.parameters, "multiplier"), 1)


def blows(order: Order) -> int:
    return len(rows(order.parameters, "strikes")) or called_multiplier(order)


def chosen_arm(character: Character, order: Order) -> Arm | None:
    return arms.find(character, word(order.parameters, "weapon", UNARMED))


def draw(bout: Bout, piece: Piece, arm: Arm) -> None:
    if arms.must_draw(bout.now(piece), arm):
        bout.table.set_mark(piece, "held", arm.key)
        bout.table.tell("d10.quick-draw", "d10.draws", piece=piece, weapon=arm.weapon.name if arm.weapon else arm.name)


def ready(bout: Bout, piece: Piece, order: Order) -> Arm | None:
    """The declared weapon, drawn if need be. An event says why when the attack cannot go ahead."""
    character = bout.now(piece)
    if (arm := chosen_arm(character, order)) is None:
        bout.table.tell("d10.weapons", "d10.weapon-gone", piece=piece)
        return None
    draw(bout, piece, arm)
    if not movement.fits_after_drawing(character, arm, order.action, blows(order)):
        bout.table.tell("d10.quick-draw", "d10.no-time-left", piece=piece)
        return None
    return arm


def has_room(bout: Bout, attackers: list[Piece], target: Piece) -> bool:
    crowd = bout.crowds[target.id]
    joining = [piece for piece in attackers if piece.id not in crowd]
    size = bout.now(target).size
    return all(len(crowd) + len(joining) <= maths.crowd_limit(bout.now(piece).size, size) for piece in joining)


def engage(
    bout: Bout, piece: Piece, order: Order, arm: Arm, step: int = 0, suits: Callable[[Piece], bool] = lambda foe: True
) -> Piece | None:
    """Pick the target and close with it. None if there is none, or if the attacker falls on the way."""
    table, fight = bout.table, bout.fight
    piece = table.piece(piece.id)

    def crowded(foe: Piece) -> bool:
        return not arm.range and not has_room(bout, [piece], foe)

    def possible(foe: Piece) -> bool:
        return suits(foe) and not crowded(foe) and movement.can_strike(fight, table.state, piece, foe, arm, order, step)

    if (declared := table.state.find(word(order.parameters, "target"))) and crowded(declared):
        table.tell("d10.crowding", "d10.no-room", piece=piece, target=declared)
    if (target := aim(fight, table, piece, order, possible)) is None:
        return None
    if not arm.range:
        movement.travel(bout, piece, approach(fight, table.state, piece, target, step))
    _close_in(bout, piece, target, arm)
    return target if bout.is_able(piece) else None


def _close_in(bout: Bout, piece: Piece, target: Piece, arm: Arm) -> None:
    if not arm.range:
        bout.crowds[target.id].add(piece.id)
    if is_outmatched(bout.now(piece), bout.now(target), arm):
        reveal(bout, piece)
        provoke(bout, piece, [target])


def attack(bout: Bout, piece: Piece, order: Order) -> None:
    before = bout.now(piece)
    if (arm := ready(bout, piece, order)) is None:
        return
    step = movement.free_step(before, arm)
    if movement.gets_up(before, arm, order):
        movement.stand_up(bout, piece)
    if movement.go_to(bout, piece, order, step):
        step = 0
    if bout.is_able(piece) and (target := engage(bout, piece, order, arm, step)):
        deliver(bout, piece, target, Strike.of(arm))


def multiple(bout: Bout, piece: Piece, order: Order) -> None:
    if (first := ready(bout, piece, order)) is None:
        return
    left = first.attribute.value
    for row in rows(order.parameters, "strikes"):
        if not bout.can_go_on(piece):
            return
        # Each blow wears the weapon or spends a shot, so it is read afresh.
        if (arm := ready(bout, piece, order)) is None:
            return
        part = min(number(row, "bonus"), left)
        left -= part
        if target := engage(bout, piece, replace(order, parameters=order.parameters | row), arm):
            share = replace(arm, attribute=Modifier(arm.attribute.label, part))
            deliver(bout, piece, target, Strike.of(share, "d10.multiple-attack"))


def called(bout: Bout, piece: Piece, order: Order) -> None:
    if (arm := ready(bout, piece, order)) and (target := engage(bout, piece, order, arm)):
        deliver(bout, piece, target, Strike.of(arm, "d10.called-shot", called_multiplier(order)))


def grip(weapon: Weapon) -> tuple[Modifier, ...]:
    return modifiers(("grip", 10 if weapon.two_handed else 5))


def disarm(bout: Bout, piece: Piece, order: Order) -> None:
    arm = ready(bout, piece, order)
    target = arm and engage(bout, piece, order, arm, suits=lambda foe: arms.held(bout.now(foe)) is not None)
    if not (arm and target):
        return
    if not ((theirs := arms.held(bout.now(target))) and theirs.weapon):
        bout.table.tell("d10.disarm", "round.no-target", piece=piece)
        return
    if land(bout, piece, target, replace(Strike.of(arm, "d10.disarm"), resistance=grip(theirs.weapon))):
        bout.table.set_mark(target, "held", "")
        _tell(bout, "d10.disarm", "d10.disarms", piece, target, weapon=theirs.weapon.name)


def _struggle(character: Character) -> tuple[Modifier, ...]:
    return (character.bonus("vigor", "dexterity"), *character.penalties)


def grapple(bout: Bout, piece: Piece, order: Order) -> None:
    def hold(wrestler: Piece) -> Test:
        character = bout.now(wrestler)
        named = _struggle(character) + modifiers(("size", 2 * character.size))
        return Test(text("d10.action-grapple"), named, open_ended=False)

    arm = ready(bout, piece, order)
    target = arm and engage(bout, piece, order, arm)
    if not (arm and target and land(bout, piece, target, Strike.of(arm, "d10.grapple"))):
        return
    if not bout.now(target).conscious or bout.oppose(piece, "struggle", hold(piece), target, hold(target)).success:
        bout.table.add_effect(target, Effect("held", text("d10.immobilised"), bout.table.state.round, stops=True))
        _tell(bout, "d10.grapple", "d10.grapples", piece, target)
    else:
        _tell(bout, "d10.grapple", "d10.breaks-free", piece, target)


def trip(bout: Bout, piece: Piece, order: Order) -> None:
    arm = ready(bout, piece, order)
    target = arm and engage(bout, piece, order, arm)
    if not (arm and target and (multiplier := land(bout, piece, target, Strike.of(arm, "d10.trip")))):
        return
    table, victim = bout.table, bout.now(target)
    force = roll_damage(bout, piece, Strike.of(arm)) * multiplier
    die = maths.level_die(victim.level("balance")) if "balance" in victim.skills else 0
    footing = Test(text("d10.footing"), _struggle(victim), force, die, open_ended=False)
    if victim.conscious and bout.attempt(target, "struggle", footing, "defence", piece).success:
        _tell(bout, "d10.trip", "d10.keeps-footing", piece, target)
        return
    table.set_mark(target, "posture", "prone")
    bout.tripped.append(target.id)
    table.add_effect(target, Effect("floored", text("d10.floored"), table.state.round, stops=True))
    _tell(bout, "d10.trip", "d10.trips", piece, target)


def _tell(bout: Bout, rule: str, phrase: str, piece: Piece, target: Piece, weapon: Text | str = "") -> None:
    arrow = attack_arrow(bout.table.piece(piece.id), bout.table.piece(target.id))
    bout.table.tell(rule, phrase, piece=piece, target=target, weapon=weapon, arrow=arrow)


def partners_aid(partner: Piece, arm: Arm) -> Modifier:
    return Modifier(Text.plain(partner.name), sum_of(arm.to_hit))


class JointAttacks:
    """The quicker of two partners waits for the slower."""

    def __init__(self, bout: Bout) -> None:
        self.bout = bout
        self.waiting: dict[str, Order] = {}
        self.started: set[str] = set()

    def take_turn(self, piece: Piece, order: Order) -> None:
        bout, partner = self.bout, self.bout.table.state.find(word(order.parameters, "partner"))
        self.started.add(piece.id)
        if partner is None or not self._agrees(partner, piece):
            self._alone(piece, order)
        elif partner.id in self.waiting:
            self._together([(piece, order), (partner, self.waiting.pop(partner.id))])
        elif partner.id in self.started:
            self._alone(piece, order)
        else:
            self.waiting[piece.id] = order
            bout.table.tell("d10.joint-attack", "d10.waits-for", piece=piece, target=partner, minor=True)

    def release(self, *, everyone: bool = False) -> None:
        """Whoever waits for a partner who can no longer come attacks now."""
        table = self.bout.table
        for piece_id, order in list(self.waiting.items()):
            piece = table.piece(piece_id)
            if everyone or not self.bout.is_able(table.piece(word(order.parameters, "partner"))):
                del self.waiting[piece_id]
                with table.turn_of(piece_id):
                    self._alone(piece, order)

    def _agrees(self, partner: Piece, piece: Piece) -> bool:
        theirs = self.bout.declarations.get(partner.id, ())[:1]
        named = any(o.action == "joint" and word(o.parameters, "partner") == piece.id for o in theirs)
        return named and self.bout.is_able(partner) and partner.in_view

    def _alone(self, piece: Piece, order: Order) -> None:
        if self.bout.is_able(piece):
            self.bout.table.tell("d10.joint-attack", "d10.goes-alone", piece=piece)
            attack(self.bout, piece, replace(order, action="attack"))

    def _together(self, pair: list[tuple[Piece, Order]]) -> None:
        bout, table = self.bout, self.bout.table
        (lead, order), (helper, second) = sorted(pair, key=lambda each: not flag(each[1].parameters, "lead"))
        arm, other = self._in_hand(lead, order), self._in_hand(helper, second)
        target = table.state.find(word(order.parameters, "target"))
        if not (arm and other and target and self._both_reach(target, (lead, arm, order), (helper, other, second))):
            for piece, own in reversed(pair):
                self._alone(piece, own)
            return
        for piece, weapon in ((lead, arm), (helper, other)):
            reveal(bout, piece)
            draw(bout, piece, weapon)
            _close_in(bout, piece, target, weapon)
        standing = [(piece, weapon) for piece, weapon in ((lead, arm), (helper, other)) if bout.is_able(piece)]
        if len(standing) < 2:
            for piece, weapon in standing:
                deliver(bout, piece, target, Strike.of(weapon))
            return
        commit(bout, helper, target, other)
        arrow = attack_arrow(table.piece(helper.id), target)
        table.tell("d10.joint-attack", "d10.join-forces", piece=lead, partner=helper, target=target, arrow=arrow)
        strike = Strike.of(arm, "d10.joint-attack", called_multiplier(order))
        deliver(bout, lead, target, replace(strike, to_hit=(*strike.to_hit, partners_aid(helper, other))))

    def _in_hand(self, piece: Piece, order: Order) -> Arm | None:
        character = self.bout.now(piece)
        arm = chosen_arm(character, order)
        return None if movement.slowed_by_drawing(character, arm) else arm

    def _both_reach(self, target: Piece, *pair: tuple[Piece, Arm, Order]) -> bool:
        bout, state = self.bout, self.bout.table.state
        return (
            bout.fight.is_active(target)
            and not target.hidden
            and has_room(bout, [piece for piece, arm, _ in pair if not arm.range], target)
            and all(piece.id != target.id for piece, _, _ in pair)
            and all(movement.can_strike(bout.fight, state, state.piece(p.id), target, a, o) for p, a, o in pair)
        )
