"""Powers in a fight: to harm, to shield, to boost, to control, or along with a weapon."""

from msgspec.structs import replace

from engine.rounds.inputs import Order
from engine.rounds.state import Effect, Piece, State
from engine.rounds.targets import aim, attack_arrow, distance
from engine.systems.d10 import movement
from engine.systems.d10.arms import Arm
from engine.systems.d10.bout import Bout
from engine.systems.d10.character import Character
from engine.systems.d10.manoeuvres import engage, ready
from engine.systems.d10.powers import Casting, casting_problems
from engine.systems.d10.rolls import Amount, Test
from engine.systems.d10.strikes import Strike, deliver, land, reveal
from engine.values import rows, word
from engine.words import message, text

HOSTILE = ("power_harm", "power_control")


def named_targets(state: State, order: Order) -> list[Piece]:
    named = dict.fromkeys(word(row, "target") for row in rows(order.parameters, "targets"))
    return [piece for piece in map(state.find, named) if piece]


def casting_of(state: State, caster: Character, order: Order, targets: list[Piece]) -> Casting | None:
    """Range runs to the farthest target. Oneself, and on a board whoever is alongside, are at none."""
    piece = caster.piece

    def metres_to(target: Piece) -> int:
        alongside = state.metres_between(piece, target) is not None and state.in_reach(piece, target)
        return 0 if target.id == piece.id or alongside else distance(state, piece, target, order, "metres")

    if (power := caster.rules.powers.get(word(order.parameters, "power"))) is None:
        return None
    metres = 0 if order.action == "weapon_power" else max(map(metres_to, targets), default=None)
    return Casting.read(power, order.parameters, metres, len(targets))


def power_strike(caster: Character, casting: Casting) -> Strike:
    power = casting.power
    damage = (caster.bonus(power.attribute),)
    return Strike(power.name, casting.to_hit(caster), (casting.die,), damage, "d10.power-attack", mental=power.mental)


def charged_strike(caster: Character, casting: Casting, arm: Arm) -> Strike:
    name = message("d10.charged", weapon=arm.name, power=casting.power.name).as_text()
    damage = (*arm.damage, caster.bonus(casting.power.attribute))
    return Strike(name, arm.to_hit + casting.area, (arm.die, casting.die), damage, "d10.weapon-and-power", arm)


def _pay(bout: Bout, piece: Piece, order: Order, targets: list[Piece]) -> Casting | None:
    table, caster = bout.table, bout.now(piece)
    casting = casting_of(table.state, caster, order, targets)
    if casting is None or any(casting_problems(caster, casting)):
        table.tell("d10.power-cost", "d10.power-fails", piece=piece)
        return None
    if any(target.id != piece.id for target in targets):
        reveal(bout, piece)
    for key, value in casting.payment(caster).items():
        table.set_sheet(piece, key, value, text("d10.life" if key == "life" else "d10.power-points"))
    rule, phrase = ("d10.life-for-power", "d10.casts-with-life") if casting.life else ("d10.power-cost", "d10.casts")
    table.tell(rule, phrase, piece=piece, power=casting.power.name)
    return casting


def weapon_and_power(bout: Bout, piece: Piece, order: Order) -> None:
    arm = ready(bout, piece, order)
    target = arm and engage(bout, piece, order, arm)
    if arm and target and (casting := _pay(bout, piece, order, [target])):
        deliver(bout, piece, target, charged_strike(bout.now(piece), casting, arm))


def use_power(bout: Bout, piece: Piece, order: Order) -> None:
    power = bout.rules.powers.get(word(order.parameters, "power"))
    if power and not power.long:
        movement.go_to(bout, piece, order, movement.free_step(bout.now(piece), None))
    if movement.gets_up(bout.now(piece), None, order):
        movement.stand_up(bout, piece)
    if not bout.is_able(piece):
        return
    targets = _targets(bout, piece, order)
    if (rows(order.parameters, "targets") and not targets) or not (casting := _pay(bout, piece, order, targets)):
        return
    if not targets:
        caster = bout.now(piece)
        test = Test(casting.power.name, casting.to_hit(caster) + caster.penalties, bonus_die=casting.die)
        bout.attempt(piece, "action", test, "attack")
        bout.table.tell("d10.powers", "d10.gm-narrates", piece=piece)
    # Read once, so that boosting one's own Charisma does not lengthen the same casting.
    until = bout.table.state.round + casting.rounds(bout.now(piece)) - 1
    for target in targets:
        if not bout.can_go_on(piece):
            return
        if order.action == "power_harm":
            deliver(bout, piece, target, power_strike(bout.now(piece), casting))
        elif order.action == "power_control":
            _control(bout, piece, target, casting, until)
        elif order.action == "power_shield":
            _shield(bout, piece, target, casting, until)
        else:
            _boost(bout, piece, target, casting, until, word(order.parameters, "attribute", casting.power.attribute))


def _targets(bout: Bout, piece: Piece, order: Order) -> list[Piece]:
    table, piece = bout.table, bout.table.piece(piece.id)
    if order.action not in HOSTILE:
        present = [p for p in named_targets(table.state, order) if p.id == piece.id or p.in_view]
        if not present:
            table.tell("round.fallback", "round.no-target", piece=piece)
        return present
    named = [word(row, "target") for row in rows(order.parameters, "targets")]
    found: dict[str, Piece] = {}

    def aim_for(wanted: str) -> Piece | None:
        """A fallback never lands on someone whom the power already reaches."""
        taken = {*named, *found} - {wanted}
        own = replace(order, parameters=order.parameters | {"target": wanted})
        return aim(bout.fight, table, piece, own, lambda foe: foe.id not in taken)

    for wanted in dict.fromkeys(named):
        if target := aim_for(wanted):
            found[target.id] = target
    return list(found.values())


def _control(bout: Bout, piece: Piece, target: Piece, casting: Casting, until: int) -> None:
    name = casting.power.name
    strike = replace(power_strike(bout.now(piece), casting), dice=(), bonus_die=casting.die, rule="d10.powers")
    if land(bout, piece, target, strike):
        swayed = message("d10.under-power", power=name).as_text()
        bout.table.add_effect(target, Effect(f"under_{casting.power.key}", swayed, until))
        arrow = attack_arrow(bout.table.piece(piece.id), target)
        bout.table.tell("d10.powers", "d10.controls", piece=piece, target=target, power=name, arrow=arrow)


def _shield(bout: Bout, piece: Piece, target: Piece, casting: Casting, until: int) -> None:
    bout.table.add_effect(target, Effect("ward", message("d10.ward", power=casting.power.name).as_text(), until))
    bout.table.set_mark(target, "ward_die", casting.die)
    bout.table.tell("d10.powers", "d10.shields-up", piece=piece, target=target, power=casting.power.name)


def _boost(bout: Bout, piece: Piece, target: Piece, casting: Casting, until: int, attribute: str) -> None:
    table, label = bout.table, text(f"d10.{attribute}")
    amount = max(0, table.roll(piece, "effect", Amount(casting.power.name, (casting.die,)).throw).total)
    table.add_effect(target, Effect(f"boost_{attribute}", message("d10.boost", attribute=label).as_text(), until))
    table.set_mark(target, f"boost_{attribute}", amount, message("d10.boost", attribute=label).as_text())
    table.tell("d10.powers", "d10.boosts", piece=piece, target=target, attribute=label)
