"""The odds of a declaration: each roll that it calls for, before anyone spends a hero point on it."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from engine.contract.conflict import ConflictRules
from engine.contract.odds import Odds
from engine.dice import Modifier
from engine.dice.results import sum_of
from engine.rounds.audience import Onlooker, commander_of
from engine.rounds.inputs import Declaration
from engine.rounds.state import Piece, State
from engine.systems.d10 import arms, maths
from engine.systems.d10.bout import Stance
from engine.systems.d10.casting import named_targets
from engine.systems.d10.character import Character
from engine.systems.d10.checks import check_test, open_checks
from engine.systems.d10.foresight import Foresight, foreseen
from engine.systems.d10.manoeuvres import grip
from engine.systems.d10.odds import odds_of, opposed_odds
from engine.systems.d10.rolls import Test
from engine.systems.d10.strikes import Strike, attack_test, defence_test
from engine.values import flag, number, rows, word
from engine.words import message, text


class Prospects:
    def __init__(self, fight: ConflictRules, state: State, onlooker: Onlooker) -> None:
        self.fight, self.state, self.onlooker = fight, state, onlooker
        self.visibility = word(state.marks, "visibility")
        self.attacks_faced: Counter[str] = Counter()

    def of(self, character: Character, orders: Declaration) -> Iterator[Odds]:
        unseen = character.piece.hidden
        for slot, foresight in enumerate(foreseen(self.fight, self.state, character, orders)):
            for odds in self._rolls(foresight, unseen):
                notes = (text("d10.odds-hero"),) if character.hero_points else ()
                yield replace(odds, slot=slot, notes=odds.notes + notes)
            unseen = unseen and foresight.strike() is None

    def _rolls(self, foresight: Foresight, unseen: bool) -> Iterator[Odds]:
        character, order, casting = foresight.character, foresight.order, foresight.casting
        if order.action == "skill" and (check := word(order.parameters, "check")) in open_checks(character):
            yield odds_of(check_test(character, check, number(order.parameters, "difficulty") or None, self.visibility))
        elif casting and order.action == "power_control" and not rows(order.parameters, "targets"):
            named = casting.to_hit(character) + character.penalties
            yield odds_of(Test(casting.power.name, named, bonus_die=casting.die))
        else:
            marks = {"posture": "standing"} if flag(order.parameters, "stand") else {}
            attacker = Character(character.rules, replace(character.piece, marks=character.marks | marks))
            for target, strike in self._strikes(foresight):
                yield self._blow(attacker, Character(character.rules, target), strike, unseen, order.action)

    def _strikes(self, foresight: Foresight) -> Iterator[tuple[Piece, Strike]]:
        order, strike, arm = foresight.order, foresight.strike(), foresight.arm
        if strike is None:
            return
        if order.action == "power_control" and foresight.casting:
            strike = replace(strike, bonus_die=foresight.casting.die)
        if not arm:
            yield from ((target, strike) for target in named_targets(self.state, order))
        elif order.action == "multiple":
            for row in rows(order.parameters, "strikes"):
                if target := self.state.find(word(row, "target")):
                    share = Modifier(arm.attribute.label, number(row, "bonus"))
                    yield target, Strike.of(replace(arm, attribute=share))
        elif target := self.state.find(word(order.parameters, "target")):
            yield target, strike

    def _blow(self, attacker: Character, defender: Character, strike: Strike, unseen: bool, action: str) -> Odds:
        target = defender.piece
        label = message("odds.against", name=strike.name, target=target.name).as_text()
        if not defender.conscious:
            return Odds(label, {}, 1)
        test = replace(attack_test(attacker, defender, strike, self.visibility, unseen, False), label=label)
        if self.onlooker.knows_numbers_of(target.id):
            if action == "disarm" and (theirs := arms.held(defender)) and theirs.weapon:
                strike = replace(strike, resistance=grip(theirs.weapon))
            defence = defence_test(defender, self._stance(defender), strike, self.attacks_faced[target.id])
            self.attacks_faced[target.id] += not strike.mental
            note = message("d10.odds-defence", defence=f"1d10{sum_of(defence.modifiers):+}").as_text()
            odds = replace(opposed_odds(test, defence), notes=(note,))
        else:
            odds = odds_of(test)
        if action in ("grapple", "trip", "joint"):
            odds = replace(
                odds, notes=(*odds.notes, text("d10.odds-alone" if action == "joint" else "d10.odds-struggle"))
            )
        return odds.after_a_risk(1 - maths.poor_sight(self.visibility, attacker.level("blind_fighting"))[1] / 100)

    def _stance(self, defender: Character) -> Stance:
        """How someone means to defend is theirs to know, even when their numbers are shown."""
        standing = Stance.of(defender, ())
        if self.onlooker.sees(commander_of(defender.piece.id)):
            return standing
        return standing._replace(split=maths.defence_split(defender.defence_pool, 0, 0), guard=0)
