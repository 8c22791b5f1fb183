"""The GM's decrees, played at their moment so that consequences follow."""

from engine.contract.conflict import ConflictRules
from engine.rounds.inputs import Ruling
from engine.rounds.state import Effect, Piece
from engine.rounds.table import Table
from engine.words import Text, fold


def apply_rulings(rules: ConflictRules, table: Table, moment: str) -> None:
    """Play the rulings set for `moment` that have not been played yet."""
    for index, ruling in enumerate(table.inputs.rulings):
        address = f"ruling/{index}"
        if ruling.moment == moment and address not in table.reached and table.state.find(ruling.piece):
            table.reached.add(address)
            with table.turn_of("gm"):
                _apply(rules, table, ruling)


def _apply(rules: ConflictRules, table: Table, ruling: Ruling) -> None:
    piece = table.piece(ruling.piece)
    if ruling.harm:
        _harm_or_heal(rules, table, piece, ruling)
    if ruling.condition:
        _impose_condition(table, piece, ruling)
    if lifted := table.piece(piece.id).effect(ruling.lift):
        table.lift_effect(piece, lifted.key)
        table.tell("round.effects", "round.effect-ends", piece=piece, effect=lifted.name)


def _harm_or_heal(rules: ConflictRules, table: Table, piece: Piece, ruling: Ruling) -> None:
    # Only the first track is harmed by damage: the others are fatigue, mana and the like.
    if track := next((each for each in rules.tracks()[1:] if each.value == ruling.track), None):
        phrase = "round.ruled-worse" if ruling.harm > 0 else "round.ruled-better"
        table.tell("round.rulings", phrase, piece=piece, amount=abs(ruling.harm), track=track.label)
    else:
        phrase = "round.ruled-harm" if ruling.harm > 0 else "round.ruled-healing"
        table.tell("round.rulings", phrase, piece=piece, amount=abs(ruling.harm))
    rules.harm(table, piece, ruling.harm, ruling.track)


def _impose_condition(table: Table, piece: Piece, ruling: Ruling) -> None:
    # The round under way counts as the first, unless it is already over.
    first = table.state.round + 1 if ruling.moment == "end" else table.state.round
    until = first + ruling.rounds - 1 if ruling.rounds else 0
    name = Text.plain(ruling.condition)
    table.add_effect(piece, Effect(f"gm:{fold(ruling.condition)}", name, until, ruling.modifier, ruling.stops))
    phrase = "round.ruled-timed-condition" if until else "round.ruled-condition"
    table.tell("round.effects", phrase, piece=piece, effect=name, until=until)
