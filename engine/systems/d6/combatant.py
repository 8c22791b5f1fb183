"""A character in a fight: what is in their hands, how they stand, and what helps their next test."""

from collections import Counter
from functools import partial

from msgspec.structs import replace

from engine.dice import Modifier, Roll
from engine.rounds.marks import Mark
from engine.rounds.state import Piece, State
from engine.rounds.table import Table
from engine.rounds.turns import effect_modifiers
from engine.rounds.workings import Sum
from engine.systems.d6 import character
from engine.systems.d6.abilities import rank
from engine.systems.d6.house_rules import HouseRules, Weapon
from engine.systems.d6.marks import (
    DODGE,
    GUARD,
    HELPERS,
    LIGHT,
    LOWERED,
    PASSED,
    STANCE,
    STANCE_ROUND,
    thrown_count,
    unloaded,
)
from engine.systems.d6.rolls import Shift, Test, roll_test
from engine.values import Values, word
from engine.words import text


def at_hand(rules: HouseRules, piece: Piece) -> list[Weapon]:
    """Return the weapons that the piece carries, less those it has thrown in this fight."""
    weapons = []
    seen: Counter[str] = Counter()
    for weapon in character.carried(rules, piece.sheet):
        seen[weapon.key] += 1
        if seen[weapon.key] > thrown_count(weapon.key).of(piece):
            weapons.append(weapon)
    return weapons


def hands(rules: HouseRules, piece: Piece) -> dict[str, Weapon]:
    """Return the weapon in each hand that holds one."""
    return character.held(piece.sheet, at_hand(rules, piece))


def is_loaded(piece: Piece, weapon: Weapon) -> bool:
    return not (weapon.reload and unloaded(weapon.key).of(piece))


def ready(rules: HouseRules, piece: Piece) -> list[Weapon]:
    """Return the weapons that the piece can attack with at once, its fists included."""
    return [weapon for weapon in dict.fromkeys((*hands(rules, piece).values(), rules.fist)) if is_loaded(piece, weapon)]


def to_reload(rules: HouseRules, piece: Piece, cost: str) -> Weapon | None:
    """Return a held weapon that needs reloading with an action of that cost: "minor" or "major"."""
    return next((w for w in hands(rules, piece).values() if w.reload == cost and not is_loaded(piece, w)), None)


def after_drawing(rules: HouseRules, piece: Piece, weapon: Weapon, hand: str) -> Values:
    """Return what each hand holds once a weapon is drawn. Whatever is in the way is put away."""
    hand = "in_hand" if weapon.two_handed else hand
    other = "off_hand" if hand == "in_hand" else "in_hand"
    kept = hands(rules, piece).get(other)
    same_one = kept == weapon and at_hand(rules, piece).count(weapon) == 1
    return {
        hand: weapon.key,
        other: kept.key if kept and not (same_one or kept.two_handed or weapon.two_handed) else "",
    }


def after_using(piece: Piece, weapon: Weapon) -> Values:
    """Return the marks that an attack leaves on its weapon."""
    if weapon.thrown:
        thrown = thrown_count(weapon.key)
        return {thrown.key: thrown.of(piece) + 1}
    return {unloaded(weapon.key).key: True} if weapon.reload else {}


def defence(rules: HouseRules, piece: Piece) -> int:
    """Return the piece's Defence, with its stance and what it holds counted."""
    if DODGE.is_set(piece):
        return dodging_defence(rules, piece).total
    return character.defence(rules, piece.sheet, _guard(rules, piece))


def dodging_defence(rules: HouseRules, piece: Piece) -> Sum:
    dodge = Sum.of(DODGE.of(piece), text("working.rolled"), carried=True)
    if bonus := _guard(rules, piece):
        dodge = dodge.plus(bonus, text("d6.sum-guard"))
    return dodge.at_least(1)


def _guard(rules: HouseRules, piece: Piece) -> int:
    guarding = list(hands(rules, piece).values())
    if (lowered := rules.weapon(LOWERED.of(piece))) and lowered in guarding:
        guarding.remove(lowered)
    return character.defensive_bonus(guarding) + GUARD.of(piece)


def take_stance(table: Table, piece: Piece, mark: Mark[int] | Mark[str], value: int | str) -> None:
    """Set a mark that lasts until the piece's next turn."""
    table.set_mark(piece, mark, value)
    table.set_mark(piece, STANCE_ROUND, table.state.round)


def drop_stance(table: Table, piece: Piece) -> None:
    for mark in STANCE:
        table.set_mark(piece, mark, None)


def with_fight_modifiers(state: State, piece: Piece, test: Test) -> Test:
    """Add to a test the light, the piece's conditions, and whatever it has saved up or been lent."""
    helpers = (state.find(word(row, "piece")) for row in HELPERS.of(piece))
    lent = (Modifier(text("d6.assisted"), max(1, rank(h.sheet, test.skill) // 2)) for h in helpers if h)
    saved = Shift(text("d6.action-pass"), bonus=2 if PASSED.of(piece) else 0)
    return replace(
        test,
        modifiers=(*test.modifiers, *effect_modifiers(piece), *lent),
        shifts=(*test.shifts, saved),
        light=LIGHT.of(state),
    )


def roll_at_table(
    table: Table, piece: Piece, test: Test, against: Piece | None = None, purpose: str = "action"
) -> Roll:
    """Roll a piece's test, using up its pass and its helpers.

    Every action's roll has the same purpose, so that declaring another action brings the same dice.
    """
    piece = table.piece(piece.id)
    throw = partial(roll_test, piece.sheet, with_fight_modifiers(table.state, piece, test))
    table.set_mark(piece, HELPERS, None)
    table.set_mark(piece, PASSED, None)
    return table.roll(piece, purpose, throw, against=against)
