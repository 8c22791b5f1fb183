"""A plan says what a piece does when it has no orders, and when its player wants to be called back.

It is plain values, described by `plan_fields`. Each value comes from the first of these that has it: what was sent for
this round, the last plan sent in this fight, the sheet, and the usual.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.contract.tactics import PROTECT, TACTICS, Resource
from engine.fields import Choice, Field, Problem, choices, field_problems, problem
from engine.rounds.marks import number_mark, rows_mark
from engine.rounds.ranks import is_minion, is_npc
from engine.rounds.state import Piece, State
from engine.rounds.table import Table
from engine.rounds.targets import foes, piece_choices
from engine.values import Readable, Row, Values, flag, word
from engine.words import message, text

TARGET_RULES = ("mine", "nearest", "most_hurt", "attacker", "leader")
# A line on the life bar, by its divisor: "3" is a third. "0" is never.
LIFE_LINES = ("3", "2", "4", "0")
# One row: the last plan that was sent for the piece.
PLAN = rows_mark("plan")
# The divisor of the line on its life bar for which a piece's player has already been called back.
CALLED_BACK = number_mark("called_back")
# These hold for the round that they are sent with.
_FOR_ONE_ROUND = ("call_back_now", "leaves_cover")


def sheet_fields(purse: Iterable[Resource] = ()) -> tuple[Field, ...]:
    """Describe a character's usual plan, for the standing orders of a system's sheet."""
    usual = Choice("", text("round.usual-tactic"))
    tactics = choices("round.tactic-", *(tactic for tactic in TACTICS if tactic != PROTECT))
    fields = (
        Field("tactic", text("round.tactic"), "choice", choices=(usual, *tactics), rule="round.tactics"),
        _target_rule_field(),
        *(_purse_field(resource) for resource in purse if not resource.returns),
        _life_line_field(),
    )
    return tuple(replace(field, key=f"order_{field.key}") for field in fields)


def plan_of(rules: ConflictRules, state: State, piece: Piece, sent: Readable | None = None) -> Values:
    """Return the piece's whole plan."""
    plan: Values = {
        "tactic": word(piece.sheet, "order_tactic"),
        "target_rule": word(piece.sheet, "order_target_rule", TARGET_RULES[0]),
        "call_back_life": word(piece.sheet, "order_call_back_life", LIFE_LINES[0]),
    }
    if all(choice.value != plan["tactic"] for choice in rules.tactics()):
        plan["tactic"] = rules.usual_tactic(state, piece)
    for resource in rules.purse():
        opened = flag(piece.sheet, f"order_spend_{resource.key}") or (is_npc(piece) and resource.npcs_spend)
        plan[f"spend_{resource.key}"] = resource.returns or opened
    return plan | last_plan(piece) | dict(sent or {})


def last_plan(piece: Piece) -> Row:
    """Return what was last sent for the piece in this fight, if anything was."""
    return next(iter(PLAN.of(piece)), {})


def purse_of(rules: ConflictRules, piece: Piece, plan: Readable) -> frozenset[str]:
    """Return the keys of what a plan lets the piece spend. A minion spends only what comes back."""
    allowed = (resource for resource in rules.purse() if resource.returns or not is_minion(piece))
    return frozenset(resource.key for resource in allowed if flag(plan, f"spend_{resource.key}"))


def plan_fields(rules: ConflictRules, state: State, piece: Piece, *, for_player: bool) -> tuple[Field, ...]:
    """Describe the plan that can be sent for a piece, with its present one as the defaults.

    `state` holds only what the piece can see. A player aims with this round's action, and is the one called back.
    """
    fields = [Field("tactic", text("round.tactic"), "choice", choices=rules.tactics(), rule="round.tactics")]
    # Where the GM deals all the harm, every exchange is one round and there is nothing to aim or to watch.
    plays_on = rules.can_be_forecast
    if plays_on and rules.picks_targets:
        fields += _aiming_fields(rules, state, piece, for_player=for_player)
    fields += (_purse_field(each) for each in rules.purse() if each.returns or not is_minion(piece))
    if piece.hidden:
        fields.append(Field("leaves_cover", text("round.leaves-cover"), "flag", rule="round.hidden"))
    if plays_on and for_player and rules.picks_targets:
        fields.append(_life_line_field())
        fields.append(Field("call_back_target", text("round.call-back-target"), "flag", rule="round.plans"))
    if plays_on and for_player:
        fields.append(Field("call_back_now", text("round.call-back-now"), "flag", rule="round.plans"))
    plan = plan_of(rules, state, piece)
    return tuple(_starting_at(field, plan) for field in fields)


def plan_problems(
    rules: ConflictRules, state: State, piece: Piece, sent: Readable, *, for_player: bool
) -> list[Problem]:
    """List what is wrong with a plan. Each problem's field is `plan.<key>`."""
    fields = plan_fields(rules, state, piece, for_player=for_player)
    if unknown := sorted(sent.keys() - {field.key for field in fields}):
        return [problem("plan", "round.plans", "round.unknown-plan-field", name=unknown[0])]
    problems = [replace(found, field=f"plan.{found.field}") for found in field_problems(fields, sent)]
    plan = plan_of(rules, state, piece, sent)
    if not problems and word(sent, "tactic") == PROTECT and ward_of(rules, state, piece, plan) is None:
        return [problem("plan.ward", "round.tactics", "round.protect-whom")]
    return problems


def ward_of(rules: ConflictRules, state: State, piece: Piece, plan: Readable) -> Piece | None:
    """Return the ally that a plan protects, while they stand and can be seen."""
    ward = state.find(word(plan, "ward")) if word(plan, "tactic") == PROTECT else None
    return ward if ward and _can_be_protected(rules, piece, ward) else None


def keep_plans(table: Table) -> None:
    """Write the plans that were sent on their pieces, where they hold for the rest of the fight."""
    for piece in table.state.pieces:
        sent = table.inputs.plans.get(piece.id, {})
        lasting = {
            key: value for key, value in sent.items() if key not in _FOR_ONE_ROUND and not isinstance(value, tuple)
        }
        if lasting:
            table.set_mark(piece, PLAN, (last_plan(piece) | lasting,))
    table.settle()


def life_line_crossed(rules: ConflictRules, before: Piece, after: Piece, plan: Readable) -> int:
    """Return the divisor of the plan's line if this round's harm left the piece below it, and otherwise 0.

    Each line calls its player back once a fight.
    """
    divisor = int(word(plan, "call_back_life", "0"))
    life, full = rules.life(after)
    crossed = divisor > CALLED_BACK.of(before) and life * divisor < full and rules.was_harmed(before, after)
    return divisor if crossed else 0


def _aiming_fields(rules: ConflictRules, state: State, piece: Piece, *, for_player: bool) -> list[Field]:
    fields = [_target_rule_field()]
    if not for_player:
        anyone = Choice("", text("round.target-by-rule"))
        targets = (anyone, *piece_choices(foes(rules, state, piece)))
        fields.append(Field("target", text("round.target"), "choice", choices=targets, rule="round.tactics"))
    if any(choice.value == PROTECT for choice in rules.tactics()):
        allies = piece_choices(other for other in state.pieces if _can_be_protected(rules, piece, other))
        nobody = Choice("", text("round.ward-nobody"))
        fields.insert(0, Field("ward", text("round.ward"), "choice", choices=(nobody, *allies), rule="round.tactics"))
    return fields


def _can_be_protected(rules: ConflictRules, piece: Piece, ward: Piece) -> bool:
    return ward.side == piece.side and ward.id != piece.id and not ward.hidden and rules.is_active(ward)


def _starting_at(field: Field, plan: Readable) -> Field:
    """A choice that is no longer on offer, such as a fallen target, gives way to the first."""
    value = plan.get(field.key)
    if field.kind == "choice" and all(choice.value != value for choice in field.choices):
        return field
    return replace(field, default=value)


def _target_rule_field() -> Field:
    rules = choices("round.target-rule-", *TARGET_RULES)
    return Field("target_rule", text("round.target-rule"), "choice", choices=rules, rule="round.tactics")


def _life_line_field() -> Field:
    lines = choices("round.life-line-", *LIFE_LINES)
    return Field("call_back_life", text("round.call-back-life"), "choice", choices=lines, rule="round.plans")


def _purse_field(resource: Resource) -> Field:
    label = message("round.may-spend", resource=resource.label).as_text()
    return Field(f"spend_{resource.key}", label, "flag", rule="round.tactics")
