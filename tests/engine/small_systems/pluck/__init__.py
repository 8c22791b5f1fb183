"""The smallest whole system: one number, one die, and whoever runs out of heart gives up."""

from engine import dice
from engine.contract.checks import Check, Checked, CheckRules
from engine.contract.conflict import ConflictRules
from engine.contract.sheets import Bar, Review, SheetRules, Vitals, state_in_words
from engine.contract.system import FIGHT, System
from engine.dice import Modifier, Term
from engine.fields import Field, Group
from engine.rounds.inputs import Action, Order, Slot
from engine.rounds.targets import aim, break_cover, foes, target_fields
from engine.rounds.turns import effect_modifiers, take_turns
from engine.values import number
from engine.words import text

FULL_HEART = 3


def roll_pluck(sheet, difficulty, source, modifiers):
    written = "1d6" if difficulty is None else f"1d6 vs {difficulty}"
    return dice.roll(dice.parse(written), source, (Modifier(text("pluck.name"), number(sheet, "pluck")), *modifiers))


class Sheets(SheetRules):
    def groups(self):
        pluck = Field("pluck", text("pluck.name"), minimum=0, maximum=3, check="pluck", rule="pluck.dare")
        heart = Field("heart", text("pluck.heart"), default=FULL_HEART, minimum=0, editor="gm", rule="pluck.dare")
        return (Group("all", text("pluck.name"), (pluck, heart)),)

    def judge(self, values, approved):
        return Review(values)

    def vitals(self, values):
        bar = Bar("heart", text("pluck.heart"), number(values, "heart"), FULL_HEART)
        return Vitals(state_in_words(bar.value, bar.maximum), (bar,))


class Checks(CheckRules):
    def checks(self):
        return (Check("pluck", text("pluck.name"), text("pluck.name")),)

    def terms(self, sheet):
        return (Term(text("pluck.name"), number(sheet, "pluck"), "pluck"),)

    def roll(self, sheet, attempt, dice):
        return Checked(roll_pluck(sheet, attempt.difficulty, dice, attempt.modifiers))


class Fight(ConflictRules):
    def __init__(self, difficulty):
        self.difficulty = difficulty

    def is_active(self, piece):
        return not piece.gone and number(piece.sheet, "heart") > 0

    def vitals(self, piece):
        return Sheets().vitals(piece.sheet)

    def slots(self, state, piece):
        dare = Action("dare", text("pluck.dare"), target_fields(self, state, piece), "pluck.dare")
        return (Slot(text("round.action"), (dare,)),)

    def standing_order(self, state, piece):
        rivals = foes(self, state, piece)
        return (Order("dare", {"target": rivals[0].id} if rivals else {}),)

    def harm(self, table, piece, amount, track):
        heart = number(table.piece(piece.id).sheet, "heart") - amount
        table.set_sheet(piece, "heart", max(0, min(heart, FULL_HEART)), text("pluck.heart"))

    def play(self, table, declarations):
        take_turns(self, table, list(declarations), declarations, lambda p, orders: self.dare(table, p, orders[0]))

    def dare(self, table, piece, order):
        if order.action == "dare" and (target := aim(self, table, piece, order)):
            break_cover(table, piece)
            own = effect_modifiers(piece)
            roll = table.roll(
                piece, "action", lambda d, extra: roll_pluck(piece.sheet, self.difficulty, d, own + extra)
            )
            self.harm(table, target, 1 if roll.success else 0, "")
            table.tell("pluck.dare", "pluck.daunts" if roll.success else "pluck.falters", piece=piece, target=target)


class Pluck(System):
    name = text("pluck.name")
    summary = text("pluck.summary")
    credit = text("pluck.credit")

    def __init__(self, house_rules):
        super().__init__(house_rules)
        self.sheets, self.checks = Sheets(), Checks()
        self.conflicts = {FIGHT: Fight(number(self.house_rules, "difficulty"))}

    @classmethod
    def house_rule_groups(cls):
        difficulty = Field("difficulty", text("pluck.difficulty"), default=5, minimum=2, maximum=9, rule="pluck.dare")
        return (Group("options", text("pluck.name"), (difficulty,)),)


SYSTEM = Pluck
