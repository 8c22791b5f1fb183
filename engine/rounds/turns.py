"""Taking turns in a fight: surprise, falling first, delayed actions and the GM's rulings in between."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from engine.contract.conflict import ConflictRules
from engine.dice import Dice, Die, Modifier, Roll
from engine.dice.results import sum_of
from engine.fields import Choice, Field
from engine.rounds import audience
from engine.rounds.inputs import SOMETHING_ELSE, Declaration
from engine.rounds.rulings import apply_rulings
from engine.rounds.state import SURPRISED, Piece, State
from engine.rounds.table import Table
from engine.rounds.targets import standing_in
from engine.values import word
from engine.words import message, text

DEEDS = ("acts", "attacks", "moves", "falls")
MAX_ROLL_OFFS = 20


def trigger_field(rules: ConflictRules, state: State, piece: Piece) -> Field:
    """Make the field that, on the first order, has the whole turn wait for another piece's deed."""
    options = [Choice("", text("round.on-my-turn"))]
    for other in standing_in(state, rules):
        if other.id != piece.id:
            options += _deeds_of(other.id, other.name)
    return Field("trigger", text("round.trigger"), "choice", choices=tuple(options), rule="round.trigger")


@lru_cache(maxsize=1024)
def _deeds_of(piece_id: str, name: str) -> tuple[Choice, ...]:
    """List a piece's deeds to wait for. Wording them anew for each other piece would cost more than the round."""
    return tuple(Choice(f"{deed}:{piece_id}", message(f"round.when-{deed}", piece=name).as_text()) for deed in DEEDS)


def effect_modifiers(piece: Piece) -> tuple[Modifier, ...]:
    """Return what a piece's conditions add to its rolls."""
    return tuple(Modifier(effect.name, effect.modifier) for effect in piece.effects if effect.modifier)


def roll_off(table: Table, pieces: Sequence[Piece], rule: str, sides: int, *, secret: bool = False) -> list[Piece]:
    """Put tied pieces in order, highest die first, rolling again among those who tie again."""

    def throw(dice: Dice, extra: tuple[Modifier, ...]) -> Roll:
        face = dice.draw(1, sides)
        return Roll(f"1d{sides}", face + sum_of(extra), (Die(sides, face),), extra, text("round.roll-off"))

    results: dict[str, tuple[int, ...]] = {piece.id: () for piece in pieces}
    for _ in range(MAX_ROLL_OFFS):
        rolled = list(results.values())
        for piece in [piece for piece in pieces if rolled.count(results[piece.id]) > 1]:
            results[piece.id] += (table.roll(piece, "roll-off", throw, secret=secret).total,)
            # A roll-off with a hidden piece would give it away.
            private = secret or any(other.hidden for other in pieces)
            to = audience.GM_ONLY if private else audience.EVERYONE
            table.tell(rule, "round.rolls-off", piece=piece, minor=True, to=to)
    return sorted(pieces, key=lambda piece: results[piece.id], reverse=True)


def take_turns(
    rules: ConflictRules,
    table: Table,
    order: Sequence[str],
    declarations: Mapping[str, Declaration],
    act: Callable[[Piece, Declaration], None],
    delay_rule: str = "round.trigger",
) -> None:
    """Give each piece in `order` its turn. `act` gets the whole declaration, and skips "something else"."""
    waiting: dict[str, tuple[str, str]] = {}

    def note_falls() -> None:
        pieces, standing = table.state.pieces, standing_in(table.state, rules)
        if len(standing) < len(pieces):
            up = {piece.id for piece in standing}
            table.deeds.update(("falls", piece.id) for piece in pieces if piece.id not in up)

    def turn(piece_id: str) -> None:
        with table.turn_of(piece_id):
            if _can_act(rules, table, table.piece(piece_id)):
                _act(table, table.piece(piece_id), declarations[piece_id], act)
            table.settle()
        apply_rulings(rules, table, piece_id)
        note_falls()

    note_falls()
    for piece_id in (piece_id for piece_id in order if declarations.get(piece_id)):
        deed, _, other = word(declarations[piece_id][0].parameters, "trigger").partition(":")
        if deed and (deed, other) not in table.deeds and rules.is_active(table.piece(piece_id)):
            waiting[piece_id] = (deed, other)
            continue
        turn(piece_id)
        while woken := next((waiter for waiter, trigger in waiting.items() if trigger in table.deeds), None):
            del waiting[woken]
            table.tell(delay_rule, "round.trigger-comes", piece=table.piece(woken), minor=True)
            turn(woken)
    for piece_id in waiting:
        table.tell(delay_rule, "round.trigger-never-comes", piece=table.piece(piece_id))
        apply_rulings(rules, table, piece_id)
    for piece in table.state.pieces:
        table.set_mark(piece, SURPRISED, None)
    table.settle()


def _can_act(rules: ConflictRules, table: Table, piece: Piece) -> bool:
    """Say whether a piece can take its turn, and tell why if it cannot."""
    if not rules.is_active(piece):
        table.tell("round.falling", "round.fell-first", piece=piece, minor=True)
    elif piece.surprised:
        table.tell("round.surprise", "round.surprised", piece=piece)
    elif stopping := next((effect for effect in piece.effects if effect.stops), None):
        table.tell("round.effects", "round.stopped", piece=piece, effect=stopping.name)
    else:
        return True
    return False


def _act(table: Table, piece: Piece, orders: Declaration, act: Callable[[Piece, Declaration], None]) -> None:
    if orders[0].action == SOMETHING_ELSE:
        what, sealed = word(orders[0].parameters, "text"), {"text": audience.commander_of(piece.id)}
        table.tell("round.something-else", "round.tries", piece=piece, text=what, secrets=sealed)
    act(piece, orders)
    if not table.piece(piece.id).hidden:
        table.did(piece, "acts")
