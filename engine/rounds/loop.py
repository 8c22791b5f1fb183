"""Plays one round of any system: rulings, the system's own turns, timed effects, morale, and who has won."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.dice import KeyedDice, RoundDice
from engine.rounds.declaring import complete
from engine.rounds.events import Event
from engine.rounds.inputs import Declaration, Inputs, Override, Question, Ruling
from engine.rounds.morale import check_morale
from engine.rounds.plans import keep_plans
from engine.rounds.rulings import apply_rulings
from engine.rounds.state import State
from engine.rounds.table import Paused, Table
from engine.rounds.tactics import choose_orders, remember_round


class Resolution(Struct, frozen=True):
    """Events, and either the next state or the question that stopped the round."""

    events: tuple[Event, ...]
    state: State | None
    question: Question | None = None
    # Overrides, rulings and answers (by address) that point at something which no longer happens.
    lost: tuple[Override | Ruling | str, ...] = ()
    # By piece: the orders that it had, declared or not, and the id of the foe that it set out after.
    orders: dict[str, Declaration] = {}
    targets: dict[str, str] = {}


def resolve(rules: ConflictRules, state: State, inputs: Inputs, dice: RoundDice) -> Resolution:
    """Play a round. Whoever has not declared follows their tactic."""
    chosen = choose_orders(rules, state, inputs)
    pieces = {piece.id: piece for piece in state.pieces}
    declarations = {key: complete(rules, each.known, pieces[key], each.orders) for key, each in chosen.items()}

    def play_round(table: Table) -> None:
        keep_plans(table)
        apply_rulings(rules, table, "start")
        rules.play(table, declarations)
        apply_rulings(rules, table, "end")
        _end_effects(table)
        remember_round(rules, table, chosen)
        check_morale(rules, table, {key: each.plan for key, each in chosen.items()})
        rules.judge(table)

    resolution = play(Table(state, inputs, dice, rules.who_sees), play_round)
    after = replace(resolution.state, round=state.round + 1) if resolution.state else None
    targets = {key: each.target for key, each in chosen.items() if each.target}
    return replace(resolution, state=after, orders=declarations, targets=targets)


def conclude(rules: ConflictRules, state: State) -> Resolution:
    """Play what follows once the fight is over. It rolls no dice."""
    return play(Table(state, Inputs(), KeyedDice(b""), rules.who_sees), rules.conclude)


def play(table: Table, rules: Callable[[Table], None]) -> Resolution:
    """Run any rules on a table, and report what came of them."""
    try:
        rules(table)
    except Paused as pause:
        table.settle()
        return Resolution(tuple(table.events), None, pause.question)
    table.settle()
    lost: tuple[Override | Ruling | str, ...] = (
        *(override for override in table.inputs.overrides if override.address not in table.reached),
        *(ruling for index, ruling in enumerate(table.inputs.rulings) if f"ruling/{index}" not in table.reached),
        *(address for address in table.inputs.answers if address not in table.reached),
    )
    return Resolution(tuple(table.events), table.state, lost=lost)


def _end_effects(table: Table) -> None:
    for piece in table.state.pieces:
        for effect in piece.effects:
            if 0 < effect.until <= table.state.round:
                table.lift_effect(piece, effect.key)
                table.tell("round.effects", "round.effect-ends", piece=piece, effect=effect.name, minor=True)
