"""The abilities and their specialties. A skill is either one, named by its key on the sheet."""

from functools import cache

from engine.values import Values, number
from engine.words import Text, message, text

USUAL_RANK = 2
TOP_RANK = 7

_SPECIALTIES = {
    "agility": "acrobatics balance contortions dodge quickness",
    "animal_handling": "charm drive ride train",
    "athletics": "climb jump run strength swim throw",
    "awareness": "empathy notice",
    "cunning": "decipher logic memory",
    "deception": "act bluff cheat disguise",
    "endurance": "resilience stamina",
    "fighting": "axes bludgeons brawling fencing long_blades polearms shields short_blades spears",
    "healing": "diagnose treat_ailment treat_injury",
    "knowledge": "education research streetwise",
    "language": "",
    "marksmanship": "bows crossbows siege thrown",
    "persuasion": "bargain charm convince incite intimidate seduce taunt",
    "status": "breeding reputation stewardship tournaments",
    "stealth": "blend_in sneak",
    "survival": "forage hunt orientation track",
    "thievery": "pick_lock sleight_of_hand steal",
    "warfare": "command strategy tactics",
    "will": "courage coordinate dedication",
}
SPECIALTIES = {key: tuple(f"{key}_{name}" for name in names.split()) for key, names in _SPECIALTIES.items()}
ABILITIES = tuple(SPECIALTIES)
ABILITY_OF = {skill: ability for ability in ABILITIES for skill in (ability, *SPECIALTIES[ability])}


def rank(sheet: Values, skill: str) -> int:
    """Return the rank of an ability, or of the ability that a specialty belongs to."""
    return number(sheet, ABILITY_OF[skill], USUAL_RANK)


def bonus_dice(sheet: Values, skill: str) -> int:
    """Return a specialty's bonus dice. An ability has none."""
    return 0 if skill in SPECIALTIES else number(sheet, skill)


def passive(sheet: Values, skill: str) -> int:
    """Return the difficulty that a character sets for others without rolling."""
    return 4 * rank(sheet, skill) + bonus_dice(sheet, skill)


@cache
def skill_name(skill: str) -> Text:
    if skill in SPECIALTIES:
        return text(f"d6.{skill}")
    return message("d6.with-detail", name=text(f"d6.{ABILITY_OF[skill]}"), detail=text(f"d6.{skill}")).as_text()
