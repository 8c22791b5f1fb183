"""One round under way: what lasts only until it ends, and the hero point that each may spend in it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.dice import Roll
from engine.fields import choices
from engine.rounds.inputs import Declaration
from engine.rounds.state import Piece
from engine.rounds.table import Table
from engine.systems.d10 import maths
from engine.systems.d10.character import Character
from engine.systems.d10.house_rules import HouseRules
from engine.systems.d10.rolls import Test
from engine.values import Values, number, word
from engine.words import message, text

Occasion = Literal["attack", "defence"]
_STANCE_KEYS = ("second", "third", "guard", "hero_attack", "hero_defence")


class Stance(NamedTuple):
    """How someone defends and spends hero points this round: as declared, or else as their standing orders say."""

    split: tuple[int, ...]
    guard: int
    hero: Mapping[Occasion, str]

    @classmethod
    def of(cls, character: Character, orders: Declaration) -> "Stance":
        standing = {key: character.sheet.get(f"order_{key}", "") for key in _STANCE_KEYS}
        declared = orders[0].parameters if orders else {}
        chosen: Values = standing | {key: value for key, value in declared.items() if value != ""}
        return cls(
            maths.defence_split(character.defence_pool, number(chosen, "second"), number(chosen, "third")),
            maths.clamp(number(chosen, "guard"), 0, character.level("defensive_fighter")),
            {"attack": word(chosen, "hero_attack"), "defence": word(chosen, "hero_defence")},
        )


def would_reroll(hero: Character, policy: str, *, fumble: bool) -> bool:
    """Whether a standing order spends a hero point on a failed roll, without asking."""
    hurt = hero.life * 2 <= hero.maximum_life
    return policy == "always" or (policy == "fumble" and fumble) or (policy == "hurt" and hurt)


class FightRound:
    """What the rules must remember while one round is played, and the rolls on which a hero point can be spent."""

    def __init__(
        self, rules: HouseRules, fight: ConflictRules, table: Table, declarations: Mapping[str, Declaration]
    ) -> None:
        self.rules, self.fight, self.table, self.declarations = rules, fight, table, declarations
        self._characters: dict[str, Character] = {}
        self.stances = {p.id: Stance.of(self.character(p), declarations.get(p.id, ())) for p in table.state.pieces}
        self.attacks_faced: Counter[str] = Counter()
        # By target, the ids of those who have attacked it in melee.
        self.crowds: defaultdict[str, set[str]] = defaultdict(set)
        self.fumbled: set[str] = set()
        # Those who have come out of hiding during the action being played.
        self.ambushing: set[str] = set()
        self.tripped: list[str] = []
        self.running: set[str] = set()
        # Those whose one hero point of the round is spent or reserved. An extra action has first claim on it.
        self.hero_point_taken = {piece for piece, orders in declarations.items() if any(o.action for o in orders[1:])}

    def character(self, piece: Piece) -> Character:
        """Return the piece's character as it stands now, after all that the round has done to it."""
        piece, known = self.table.piece(piece.id), self._characters.get(piece.id)
        if known is None or known.piece is not piece:
            known = self._characters[piece.id] = Character(self.rules, piece)
        return known

    def is_able(self, piece: Piece) -> bool:
        """Whether the piece is in the fight, and neither surprised nor stopped by an effect."""
        piece = self.table.piece(piece.id)
        return self.fight.is_active(piece) and not piece.surprised and not any(e.stops for e in piece.effects)

    def can_go_on(self, piece: Piece) -> bool:
        """Whether the piece can still attack and move, which a fumble ends for the round."""
        return self.is_able(piece) and piece.id not in self.fumbled

    def spend_hero_point(self, piece: Piece, phrase: str) -> None:
        self.hero_point_taken.add(piece.id)
        spent = number(self.character(piece).sheet, "hero_spent") + 1
        self.table.set_sheet(piece, "hero_spent", spent, text("d10.hero-spent"))
        self.table.tell("d10.hero-points", phrase, piece=piece)

    def attempt(self, piece: Piece, purpose: str, test: Test, occasion: Occasion, against: Piece | None = None) -> Roll:
        """Roll a test, and again for a hero point if it fails and the roller wants to."""
        roll = self.table.roll(piece, purpose, test.throw, against=against)
        return self.reroll_if_wanted(piece, roll, test, occasion, against)

    def reroll_if_wanted(self, piece: Piece, roll: Roll, test: Test, occasion: Occasion, against: Piece | None) -> Roll:
        """Return the roll that stands: this one, or after a failure the reroll that a hero point buys."""
        if roll.success is not False or not self._wants_reroll(piece, roll, occasion):
            return roll
        self.spend_hero_point(piece, "d10.tries-again")
        for attempt in range(1 + self.character(piece).lucky_tries):
            if attempt:
                self.table.tell("d10.lucky", "d10.gets-lucky", piece=piece, minor=True)
            if (roll := self.table.roll(piece, "reroll", test.throw, against=against)).success is not False:
                break
        return roll

    def oppose(self, piece: Piece, purpose: str, test: Test, target: Piece, defence: Test) -> Roll:
        """Roll an attack, which must beat the defence, and return it. Either side may spend a hero point."""
        parry = self.table.roll(target, "defence", defence.throw)
        test = replace(test, target=parry.total + 1)
        if parry.success is not None:
            # Only the GM gives a defence an outcome of its own, and that settles the matter.
            roll = self.table.roll(piece, purpose, test.throw, against=target)
            return replace(roll, success=not parry.success, fumble=roll.fumble and parry.success)
        roll = self.attempt(piece, purpose, test, "attack", target)
        if roll.success and not roll.critical and roll.total > parry.total:
            beaten, again = replace(parry, success=False), replace(defence, target=roll.total)
            if self.reroll_if_wanted(target, beaten, again, "defence", piece).success:
                return replace(roll, success=False)
        return roll

    def _wants_reroll(self, piece: Piece, roll: Roll, occasion: Occasion) -> bool:
        hero = self.character(piece)
        if piece.id in self.hero_point_taken or not hero.hero_points:
            return False
        if (policy := self.stances[piece.id].hero[occasion]) != "ask":
            return would_reroll(hero, policy, fumble=roll.fumble)
        phrase = "d10.ask-fumble" if roll.fumble else "d10.ask-hero"
        asked = message(phrase, piece=piece.name, roll=roll.label or "", total=roll.total, left=hero.hero_points)
        answers = choices("d10.answer-", "spend", "keep")
        return self.table.ask(piece, "hero", "d10.hero-points", asked, answers) == "spend"
