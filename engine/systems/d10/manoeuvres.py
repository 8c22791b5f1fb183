"""Attacks with weapons and bare hands, in each of their forms."""

from collections.abc import Callable

from msgspec.structs import replace

from engine.contract.tactics import USES_TACTICS
from engine.dice import Modifier
from engine.dice.results import sum_of
from engine.rounds.inputs import Order
from engine.rounds.state import Effect, Piece
from engine.rounds.targets import aim, attack_arrow, foes
from engine.rounds.walking import approach
from engine.systems.d10 import arms, maths, movement
from engine.systems.d10.arms import UNARMED, Arm
from engine.systems.d10.character import Character, modifiers
from engine.systems.d10.fight_round import FightRound
from engine.systems.d10.house_rules import Weapon
from engine.systems.d10.marks import HELD, POSTURE
from engine.systems.d10.rolls import Test
from engine.systems.d10.strikes import (
    Strike,
    begin_attack,
    is_outmatched,
    provoke,
    resolve_attack,
    reveal,
    roll_damage,
    try_to_hit,
)
from engine.values import Readable, flag, number, rows, word
from engine.words import Text, text


def called_multiplier(order: Order) -> int:
    return {"2": 2, "3": 3}.get(word(order.parameters, "multiplier"), 1)


def blows(order: Order) -> int:
    """Return an order's number of attacks, or a called shot's multiplier."""
    return len(rows(order.parameters, "strikes")) or called_multiplier(order)


def first_target(order: Order) -> str:
    """Return the id of the first piece that an order is aimed at, or ""."""
    aimed: tuple[Readable, ...] = (
        order.parameters,
        *rows(order.parameters, "strikes"),
        *rows(order.parameters, "targets"),
    )
    return next(filter(None, (word(each, "target") for each in aimed)), "")


def chosen_arm(character: Character, order: Order) -> Arm | None:
    return arms.find(character, word(order.parameters, "weapon", UNARMED))


def draw(fight_round: FightRound, piece: Piece, arm: Arm) -> None:
    """Put the weapon in hand, unless it is there already."""
    if arms.must_draw(fight_round.character(piece), arm):
        fight_round.table.set_mark(piece, HELD, arm.key)
        fight_round.table.tell(
            "d10.quick-draw", "d10.draws", piece=piece, weapon=arm.weapon.name if arm.weapon else arm.name
        )


def ready_weapon(fight_round: FightRound, piece: Piece, order: Order) -> Arm | None:
    """Return the declared weapon, drawn if need be. None, with an event that says why, if it cannot be used."""
    character = fight_round.character(piece)
    if (arm := chosen_arm(character, order)) is None:
        fight_round.table.tell("d10.weapons", "d10.weapon-gone", piece=piece)
        return None
    draw(fight_round, piece, arm)
    if not movement.fits_after_drawing(character, arm, order.action, blows(order)):
        fight_round.table.tell("d10.quick-draw", "d10.no-time-left", piece=piece)
        return None
    return arm


def has_room(fight_round: FightRound, attackers: list[Piece], target: Piece) -> bool:
    """Whether these attackers fit around the target, with those who have attacked it this round."""
    crowd = fight_round.crowds[target.id]
    joining = [piece for piece in attackers if piece.id not in crowd]
    size = fight_round.character(target).size
    return all(
        len(crowd) + len(joining) <= maths.crowd_limit(fight_round.character(piece).size, size) for piece in joining
    )


def is_pointless(fight_round: FightRound, piece: Piece, order: Order) -> bool:
    """Whether, in a fight with tactics, a further attack is dropped in silence for want of a weapon or of a target."""
    fight, state, character = fight_round.fight, fight_round.table.state, fight_round.character(piece)
    if not USES_TACTICS.of(state):
        return False
    target = state.find(first_target(order))
    present = target and target.in_view and (fight.is_active(target) or word(order.parameters, "fallback") == "same")
    candidates = [target] if target and present else []
    if order.action in ("power_harm", "power_control"):
        return bool(target) and not (candidates or foes(fight, state, piece))
    if (arm := chosen_arm(character, order)) is None:
        return True
    if movement.destination(order):
        return False
    step = movement.free_step(character, arm) if order.action == "attack" else 0

    def within_reach(foe: Piece) -> bool:
        return movement.can_strike(fight, state, character.piece, foe, arm, order, step)

    return not (any(map(within_reach, candidates)) or any(map(within_reach, foes(fight, state, character.piece))))


def _with_nearest(fight_round: FightRound, piece: Piece, order: Order, possible: Callable[[Piece], bool]) -> Order:
    """Say who the "nearest" foe is, in a fight with tactics but no board, so that it is not always the first name.

    It is someone in melee with the piece, or else whoever has faced the fewest attacks this round.
    """
    state = fight_round.table.state
    if state.board or not USES_TACTICS.of(state) or word(order.parameters, "fallback", "nearest") != "nearest":
        return order

    def remoteness(foe: Piece) -> tuple[bool, int]:
        return not movement.in_melee(state, piece, foe), fight_round.attacks_faced[foe.id]

    nearest = next(filter(possible, sorted(foes(fight_round.fight, state, piece), key=remoteness)), None)
    return replace(order, parameters=order.parameters | {"fallback": nearest.id}) if nearest else order


def engage(
    fight_round: FightRound,
    piece: Piece,
    order: Order,
    arm: Arm,
    step: int = 0,
    suits: Callable[[Piece], bool] = lambda foe: True,
) -> Piece | None:
    """Pick the target, close with it and return it. None if there is none, or if the attacker falls on the way."""
    table, fight = fight_round.table, fight_round.fight
    piece = table.piece(piece.id)

    def crowded(foe: Piece) -> bool:
        return not arm.range and not has_room(fight_round, [piece], foe)

    def possible(foe: Piece) -> bool:
        return suits(foe) and not crowded(foe) and movement.can_strike(fight, table.state, piece, foe, arm, order, step)

    if (declared := table.state.find(word(order.parameters, "target"))) and crowded(declared):
        table.tell("d10.crowding", "d10.no-room", piece=piece, target=declared)
    if not declared or crowded(declared) or not fight.is_active(declared):
        order = _with_nearest(fight_round, piece, order, possible)
    if (target := aim(fight, table, piece, order, possible)) is None:
        return None
    if not arm.range:
        movement.travel(fight_round, piece, approach(fight, table.state, piece, target, step))
    _close_in(fight_round, piece, target, arm)
    return target if fight_round.is_able(piece) else None


def _close_in(fight_round: FightRound, piece: Piece, target: Piece, arm: Arm) -> None:
    """Take a place around the target. An untrained, bare-handed attacker gives an armed one a free attack."""
    if not arm.range:
        fight_round.crowds[target.id].add(piece.id)
    if is_outmatched(fight_round.character(piece), fight_round.character(target), arm):
        reveal(fight_round, piece)
        provoke(fight_round, piece, [target])


def attack(fight_round: FightRound, piece: Piece, order: Order) -> None:
    before = fight_round.character(piece)
    if (arm := ready_weapon(fight_round, piece, order)) is None:
        return
    step = movement.free_step(before, arm)
    if movement.gets_up(before, arm, order):
        movement.stand_up(fight_round, piece)
    table = fight_round.table
    afterwards = movement.moves_afterwards(table.opening, table.state, before.piece, arm, order)
    moved = not afterwards and movement.go_to(fight_round, piece, order, step)
    closing = 0 if afterwards or moved else step
    if fight_round.is_able(piece) and (target := engage(fight_round, piece, order, arm, closing)):
        resolve_attack(fight_round, piece, target, Strike.of(arm))
    if afterwards:
        movement.go_afterwards(fight_round, piece, order, step)


def multiple(fight_round: FightRound, piece: Piece, order: Order) -> None:
    """Play several attacks, among which the attribute's bonus is split."""
    if (first := ready_weapon(fight_round, piece, order)) is None:
        return
    left = first.attribute.value
    # By the declared target, whom the last blow at them was turned on.
    turned_on: dict[str, str] = {}
    for place, row in enumerate(rows(order.parameters, "strikes")):
        declared = word(row, "target")
        blow = replace(order, parameters=order.parameters | row | {"target": turned_on.get(declared, declared)})
        if not fight_round.can_go_on(piece) or (place and is_pointless(fight_round, piece, blow)):
            return
        # Each blow wears the weapon or spends a shot, so it is read afresh.
        if (arm := ready_weapon(fight_round, piece, order)) is None:
            return
        part = min(number(row, "bonus"), left)
        left -= part
        if target := engage(fight_round, piece, blow, arm):
            if USES_TACTICS.of(fight_round.table.opening):
                turned_on[declared] = target.id
            share = replace(arm, attribute=Modifier(arm.attribute.label, part))
            resolve_attack(fight_round, piece, target, Strike.of(share, "d10.multiple-attack"))


def called(fight_round: FightRound, piece: Piece, order: Order) -> None:
    """Play a called shot, which takes a penalty to multiply its damage."""
    if (arm := ready_weapon(fight_round, piece, order)) is None:
        return
    if (target := engage(fight_round, piece, order, arm)) is None:
        return
    resolve_attack(fight_round, piece, target, Strike.of(arm, "d10.called-shot", called_multiplier(order)))


def grip(weapon: Weapon) -> tuple[Modifier, ...]:
    """Return what holding a weapon adds to the defence against being disarmed."""
    return modifiers(("grip", 10 if weapon.two_handed else 5))


def disarm(fight_round: FightRound, piece: Piece, order: Order) -> None:
    if (arm := ready_weapon(fight_round, piece, order)) is None:
        return
    target = engage(fight_round, piece, order, arm, suits=lambda foe: arms.held(fight_round.character(foe)) is not None)
    if target is None:
        return
    theirs = arms.held(fight_round.character(target))
    if theirs is None or theirs.weapon is None:
        fight_round.table.tell("d10.disarm", "round.no-target", piece=piece)
        return
    if try_to_hit(fight_round, piece, target, replace(Strike.of(arm, "d10.disarm"), resistance=grip(theirs.weapon))):
        fight_round.table.set_mark(target, HELD, "")
        _tell_with_arrow(fight_round, "d10.disarm", "d10.disarms", piece, target, weapon=theirs.weapon.name)


def _struggle_modifiers(character: Character) -> tuple[Modifier, ...]:
    return (character.bonus("vigor", "dexterity"), *character.penalties)


def grapple(fight_round: FightRound, piece: Piece, order: Order) -> None:
    """Play a grapple: a hit, and then a struggle that holds the loser for the rest of the round."""

    def hold(wrestler: Piece) -> Test:
        character = fight_round.character(wrestler)
        named = _struggle_modifiers(character) + modifiers(("size", 2 * character.size))
        return Test(text("d10.action-grapple"), named, open_ended=False)

    if (arm := ready_weapon(fight_round, piece, order)) is None:
        return
    if (target := engage(fight_round, piece, order, arm)) is None:
        return
    if not try_to_hit(fight_round, piece, target, Strike.of(arm, "d10.grapple")):
        return
    if (
        not fight_round.character(target).conscious
        or fight_round.oppose(piece, "struggle", hold(piece), target, hold(target)).success
    ):
        fight_round.table.add_effect(
            target, Effect("held", text("d10.immobilised"), fight_round.table.state.round, stops=True)
        )
        _tell_with_arrow(fight_round, "d10.grapple", "d10.grapples", piece, target)
    else:
        _tell_with_arrow(fight_round, "d10.grapple", "d10.breaks-free", piece, target)


def trip(fight_round: FightRound, piece: Piece, order: Order) -> None:
    """Play a trip: a hit, and then the target's roll to keep their footing against the damage it would have done."""
    if (arm := ready_weapon(fight_round, piece, order)) is None:
        return
    if (target := engage(fight_round, piece, order, arm)) is None:
        return
    multiplier = try_to_hit(fight_round, piece, target, Strike.of(arm, "d10.trip"))
    if not multiplier:
        return
    table, victim = fight_round.table, fight_round.character(target)
    force = roll_damage(fight_round, piece, Strike.of(arm), multiplier)
    die = maths.level_die(victim.level("balance")) if "balance" in victim.skills else 0
    balance = fight_round.rules.skills.get("balance")
    hindrance = modifiers(("armour-penalty", victim.armour_penalty if balance and balance.hindered else 0))
    footing = Test(
        text("d10.footing"), _struggle_modifiers(victim) + hindrance, target=force, bonus_die=die, open_ended=False
    )
    if victim.conscious and fight_round.attempt(target, "struggle", footing, "defence", piece).success:
        _tell_with_arrow(fight_round, "d10.trip", "d10.keeps-footing", piece, target)
        return
    table.set_mark(target, POSTURE, "prone")
    fight_round.tripped.append(target.id)
    table.add_effect(target, Effect("floored", text("d10.floored"), table.state.round, stops=True))
    _tell_with_arrow(fight_round, "d10.trip", "d10.trips", piece, target)


def _tell_with_arrow(
    fight_round: FightRound, rule: str, phrase: str, piece: Piece, target: Piece, weapon: Text | str = ""
) -> None:
    arrow = attack_arrow(fight_round.table.piece(piece.id), fight_round.table.piece(target.id))
    fight_round.table.tell(rule, phrase, piece=piece, target=target, weapon=weapon, arrow=arrow)


def partners_aid(partner: Piece, arm: Arm) -> Modifier:
    """Return what the helper in a joint attack adds to the leader's roll."""
    return Modifier(Text.plain(partner.name), sum_of(arm.to_hit))


class JointAttacks:
    """Pairs up a round's joint attacks. The quicker of two partners waits for the slower."""

    def __init__(self, fight_round: FightRound) -> None:
        self.fight_round = fight_round
        self.waiting: dict[str, Order] = {}
        self.started: set[str] = set()

    def take_turn(self, piece: Piece, order: Order) -> None:
        fight_round, partner = self.fight_round, self.fight_round.table.state.find(word(order.parameters, "partner"))
        self.started.add(piece.id)
        if partner is None or not self._agrees(partner, piece):
            self._alone(piece, order)
        elif partner.id in self.waiting:
            self._together([(piece, order), (partner, self.waiting.pop(partner.id))])
        elif partner.id in self.started:
            self._alone(piece, order)
        else:
            self.waiting[piece.id] = order
            fight_round.table.tell("d10.joint-attack", "d10.waits-for", piece=piece, target=partner, minor=True)

    def release(self, *, everyone: bool = False) -> None:
        """Play the attack of whoever waits for a partner who can no longer come, or of `everyone` still waiting."""
        table = self.fight_round.table
        for piece_id, order in list(self.waiting.items()):
            piece = table.piece(piece_id)
            if everyone or not self.fight_round.can_go_on(table.piece(word(order.parameters, "partner"))):
                del self.waiting[piece_id]
                with table.turn_of(piece_id):
                    self._alone(piece, order)

    def _agrees(self, partner: Piece, piece: Piece) -> bool:
        """Whether the partner named this piece in a joint attack of their own, and can still make it."""
        theirs = self.fight_round.declarations.get(partner.id, ())[:1]
        named = any(o.action == "joint" and word(o.parameters, "partner") == piece.id for o in theirs)
        return named and self.fight_round.can_go_on(partner) and partner.in_view

    def _alone(self, piece: Piece, order: Order) -> None:
        if self.fight_round.can_go_on(piece):
            self.fight_round.table.tell("d10.joint-attack", "d10.goes-alone", piece=piece)
            attack(self.fight_round, piece, replace(order, action="attack"))

    def _together(self, pair: list[tuple[Piece, Order]]) -> None:
        fight_round, table = self.fight_round, self.fight_round.table
        (lead, order), (helper, second) = sorted(pair, key=lambda each: not flag(each[1].parameters, "lead"))
        arm, other = self._in_hand(lead, order), self._in_hand(helper, second)
        target = table.state.find(word(order.parameters, "target"))
        if not (arm and other and target and self._both_reach(target, (lead, arm, order), (helper, other, second))):
            for piece, own in reversed(pair):
                self._alone(piece, own)
            return
        for piece, weapon in ((lead, arm), (helper, other)):
            reveal(fight_round, piece)
            draw(fight_round, piece, weapon)
            _close_in(fight_round, piece, target, weapon)
        standing = [(piece, weapon) for piece, weapon in ((lead, arm), (helper, other)) if fight_round.is_able(piece)]
        if len(standing) < 2:
            for piece, weapon in standing:
                resolve_attack(fight_round, piece, target, Strike.of(weapon))
            return
        begin_attack(fight_round, helper, target, other)
        arrow = attack_arrow(table.piece(helper.id), target)
        table.tell("d10.joint-attack", "d10.join-forces", piece=lead, partner=helper, target=target, arrow=arrow)
        strike = Strike.of(arm, "d10.joint-attack", called_multiplier(order))
        resolve_attack(fight_round, lead, target, replace(strike, to_hit=(*strike.to_hit, partners_aid(helper, other))))

    def _in_hand(self, piece: Piece, order: Order) -> Arm | None:
        character = self.fight_round.character(piece)
        arm = chosen_arm(character, order)
        return None if movement.slowed_by_drawing(character, arm) else arm

    def _both_reach(self, target: Piece, *pair: tuple[Piece, Arm, Order]) -> bool:
        fight_round, state = self.fight_round, self.fight_round.table.state
        return (
            fight_round.fight.is_active(target)
            and not target.hidden
            and all(fight_round.can_go_on(piece) for piece, _, _ in pair)
            and has_room(fight_round, [piece for piece, arm, _ in pair if not arm.range], target)
            and all(piece.id != target.id for piece, _, _ in pair)
            and all(movement.can_strike(fight_round.fight, state, state.piece(p.id), target, a, o) for p, a, o in pair)
        )
