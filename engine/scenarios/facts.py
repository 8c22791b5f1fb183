"""The named results of a step, which a scenario's `expect` tables are held against."""

from collections.abc import Iterable

from engine.contract.conflict import ConflictRules
from engine.contract.sheets import Review
from engine.dice import Roll
from engine.fields import Problem
from engine.rounds.audience import PUBLIC
from engine.rounds.events import seen_by
from engine.rounds.loop import Resolution
from engine.rounds.state import State
from engine.scenarios.format import Fact
from engine.words import Text

Facts = dict[str, Fact]


def of_state(rules: ConflictRules, state: State) -> Facts:
    """Name the fight's marks, and each piece's values as `<piece id>.<key>`."""
    facts: Facts = {"round": state.round, **state.marks}
    for piece in state.pieces:
        own: Facts = {**piece.sheet, **piece.marks, "active": rules.is_active(piece)}
        own |= {"state": rules.vitals(piece).state.en, "effects": tuple(effect.key for effect in piece.effects)}
        facts |= {f"{piece.id}.{key}": value for key, value in own.items()}
    return facts


def of_roll(name: str, roll: Roll) -> Facts:
    """Name the parts of a roll as `<name>.<part>`."""
    known = {
        "total": roll.total,
        "target": roll.target,
        "outcome": roll.outcome or "",
        "degrees": roll.degrees,
        "notation": roll.notation,
        "faces": tuple(die.face for die in roll.dice),
    }
    return {f"{name}.{key}": value for key, value in known.items() if value is not None}


def of_resolution(resolution: Resolution) -> Facts:
    """Name a round's events, its turns, its question and each of its rolls."""
    events = [event for event in resolution.events if event.rule]
    facts: Facts = {
        "events": tuple(event.message.key for event in events if not event.minor),
        "all_events": tuple(event.message.key for event in events),
        "public_events": tuple(event.message.key for event in seen_by(events, PUBLIC) if not event.minor),
        "turns": tuple(dict.fromkeys(event.turn for event in events if event.turn)),
        "question": resolution.question.address if resolution.question else "",
        "lost": len(resolution.lost),
    }
    for shown in (shown for event in resolution.events for shown in event.rolls):
        facts |= of_roll(shown.address, shown.roll)
    return facts


def of_problems(problems: Iterable[Problem]) -> Facts:
    """Name the rules and the fields of what was refused."""
    found = tuple(problems)
    return {
        "refused": tuple(dict.fromkeys(each.rule for each in found)),
        "refused_fields": tuple(each.field for each in found),
    }


def of_review(review: Review) -> Facts:
    """Name a reviewed sheet's budgets and derived values."""
    facts: Facts = {"needs_approval": review.needs_approval}
    facts |= {f"spent.{budget.key}": budget.spent for budget in review.budgets}
    facts |= {f"left.{budget.key}": budget.left for budget in review.budgets}
    facts |= {f"derived.{d.key}": d.value.en if isinstance(d.value, Text) else d.value for d in review.derived}
    return facts


def disagreements(expected: Facts, facts: Facts) -> list[str]:
    """Describe each expectation that does not hold. A fact that is absent counts as false."""
    return [
        f"{name} is {facts.get(name, 'absent')!r}, not {value!r}"
        for name, value in expected.items()
        if facts.get(name, False) != value or (name not in facts and value is not False)
    ]
