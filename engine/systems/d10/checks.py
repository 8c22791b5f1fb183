"""Attribute, skill and power rolls outside a fight."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.contract.checks import Attempt, Check, Checked, CheckRules, Difficulty
from engine.contract.odds import Odds
from engine.dice import Dice, Modifier, Roll, Term
from engine.fields import Field, Problem, choices, problem
from engine.systems.d10 import maths
from engine.systems.d10.character import Character, modifiers
from engine.systems.d10.house_rules import ATTRIBUTES, HouseRules, Power
from engine.systems.d10.marks import VISIBILITY
from engine.systems.d10.odds import odds_of
from engine.systems.d10.powers import Casting, casting_problems
from engine.systems.d10.rolls import Test
from engine.values import Values, flag, number, word
from engine.words import Text, text

_GRADES = {"very-easy": 3, "easy": 6, "normal": 9, "hard": 13, "very-hard": 18, "almost-impossible": 21}
LADDER = tuple(Difficulty(text(f"d10.{grade}"), value) for grade, value in _GRADES.items())
RESISTANCES = {"morale": ("wisdom",), "endurance": ("constitution",), "resolve": ("wisdom", "intelligence")}
VISIBILITY_FIELD = Field(
    VISIBILITY.key,
    text("d10.visibility"),
    "choice",
    choices=choices("d10.visibility-", *maths.VISIBILITY),
    editor="gm",
    rule="d10.visibility",
)


def open_checks(character: Character) -> dict[str, Text]:
    """Return the names of the skills and attributes that a character can try, by check key."""
    skills = (s for s in character.rules.skills.values() if s.attribute and (s.untrained or s.key in character.skills))
    ordered = sorted(skills, key=lambda skill: skill.key not in character.skills)
    return {f"skill_{s.key}": s.name for s in ordered} | {k: text(f"d10.{k}") for k in (*ATTRIBUTES, *RESISTANCES)}


def check_test(character: Character, check: str, difficulty: int | None, visibility: str = "") -> Test:
    """Return the roll for an attribute, a resistance or a skill, with the character's penalties."""
    if not check.startswith("skill_"):
        bonus = character.bonus(*RESISTANCES.get(check, (check,)))
        return Test(text(f"d10.{check}"), (bonus, *character.penalties), target=difficulty)
    skill = character.rules.skills[check.removeprefix("skill_")]
    hindrances = modifiers(
        ("armour-penalty", character.armour_penalty if skill.hindered else 0),
        ("visibility", maths.poor_sight(visibility)[0] if skill.sight else 0),
    )
    die = maths.level_die(character.level(skill.key)) if skill.key in character.skills else 0
    return Test(
        skill.name,
        (character.bonus(skill.attribute), *hindrances, *character.penalties),
        target=difficulty,
        bonus_die=die,
    )


class D10Checks(CheckRules):
    def __init__(self, rules: HouseRules) -> None:
        self.rules = rules

    def checks(self) -> tuple[Check, ...]:
        skills = (skill for skill in self.rules.skills.values() if skill.attribute)
        return (
            *(Check(key, text(f"d10.{key}"), text("d10.attributes"), LADDER) for key in (*ATTRIBUTES, *RESISTANCES)),
            *(Check(f"skill_{s.key}", s.name, text(f"d10.group-{s.group}"), LADDER) for s in skills),
            *(Check(f"power_{p.key}", p.name, text("d10.powers"), LADDER) for p in self.rules.powers.values()),
        )

    def terms(self, sheet: Values) -> tuple[Term, ...]:
        """Return the names that a typed roll can use.

        In a sum, a skill stands for its attribute: its die is typed, or comes with the bare name.
        """
        character = Character(self.rules, sheet)
        short = {key: (text(f"d10.{key}").es[:3], text(f"d10.{key}").en[:3]) for key in ATTRIBUTES}
        skills = (skill for skill in self.rules.skills.values() if skill.attribute)
        return (
            *(Term(text(f"d10.{key}"), character.attribute(key), key, short[key]) for key in ATTRIBUTES),
            *(Term(text(f"d10.{key}"), character.bonus(*best).value, key) for key, best in RESISTANCES.items()),
            *(Term(skill.name, character.attribute(skill.attribute), f"skill_{skill.key}") for skill in skills),
        )

    def penalties(self, sheet: Values) -> tuple[Modifier, ...]:
        return Character(self.rules, sheet).penalties

    def fields(self) -> tuple[Field, ...]:
        def measure(key: str, most: int) -> Field:
            label = text(f"d10.check-{key}")
            return Field(
                key, label, "number", default=0, minimum=0, maximum=most, rule="d10.power-cost", applies_to="power_"
            )

        return (
            Field("hero", text("d10.hero-check"), "flag", rule="d10.hero-points"),
            VISIBILITY_FIELD,
            measure("level", most=5),
            measure("metres", most=10_000),
            measure("volume", most=1000),
            measure("kilos", most=100_000),
            measure("life", most=1000),
        )

    def contest_fields(self) -> tuple[Field, ...]:
        return (Field("resisting", text("d10.resisting"), "flag", rule="d10.attack"),)

    def offered(self, sheet: Values, attempt: Attempt) -> tuple[Field, ...]:
        heroic = Character(self.rules, sheet).hero_points
        return tuple(field for field in super().offered(sheet, attempt) if field.key != "hero" or heroic)

    def refusals(self, sheet: Values, attempt: Attempt) -> Iterable[Problem]:
        character = Character(self.rules, sheet)
        if flag(attempt.parameters, "hero") and not character.hero_points:
            yield problem("hero", "d10.hero-points", "d10.no-hero-points")
        if power := self._power(attempt):
            yield from casting_problems(character, Casting.read(power, attempt.parameters))
        elif attempt.check not in open_checks(character):
            name = self.rules.skills[attempt.check.removeprefix("skill_")].name
            yield problem("check", "d10.skill-check", "d10.needs-training", name=name)

    def roll(self, sheet: Values, attempt: Attempt, dice: Dice) -> Checked:
        character, given = Character(self.rules, sheet), attempt.parameters
        power, test = self._power(attempt), self._test(character, attempt)
        changes = Casting.read(power, given).payment(character) if power else {}
        notes: tuple[Text, ...] = () if test.open_ended else (text("d10.resists"),)
        roll = test.throw(dice, attempt.modifiers)
        rerolls = 1 + character.lucky_tries if flag(given, "hero") else 0
        if rerolls and attempt.blind:  # Keeping the point would tell the player that the roll succeeded.
            changes["hero_spent"] = number(sheet, "hero_spent") + 1
        for _ in range(rerolls):
            if roll.success is False:
                changes["hero_spent"] = number(sheet, "hero_spent") + 1
                again = test.throw(dice, attempt.modifiers)
                roll = replace(again, dice=(*(replace(die, kept=False) for die in roll.dice), *again.dice))
        if "hero_spent" in changes:
            notes += (text("d10.hero-point"),)
        return Checked(replace(roll, notes=notes), changes)

    def odds(self, sheet: Values, attempt: Attempt) -> Odds:
        character = Character(self.rules, sheet)
        test = self._test(character, attempt)
        odds = odds_of(replace(test, modifiers=test.modifiers + attempt.modifiers))
        return odds.with_retries(1 + character.lucky_tries) if flag(attempt.parameters, "hero") else odds

    def winners(self, rolls: Sequence[Roll]) -> tuple[int, ...]:
        """Return the places of the best rolls. A critical wins outright, and a tie goes to whoever is resisting."""
        ranks = {
            index: (roll.critical, roll.total, text("d10.resists") in roll.notes)
            for index, roll in enumerate(rolls)
            if roll.success is not False
        }
        return tuple(index for index, rank in ranks.items() if rank == max(ranks.values()))

    def _test(self, character: Character, attempt: Attempt) -> Test:
        given = attempt.parameters
        if power := self._power(attempt):
            casting = Casting.read(power, given)
            test = Test(
                power.name,
                casting.to_hit(character) + character.penalties,
                target=attempt.difficulty,
                bonus_die=casting.die,
            )
        else:
            test = check_test(character, attempt.check, attempt.difficulty, word(given, VISIBILITY_FIELD.key))
        return replace(test, open_ended=not (attempt.opposed and flag(given, "resisting")))

    def _power(self, attempt: Attempt) -> Power | None:
        return self.rules.powers[attempt.check.removeprefix("power_")] if attempt.check.startswith("power_") else None
