"""What a Sistema D10 tactic can spend."""

from engine.contract.tactics import Resource
from engine.systems.d10.house_rules import HouseRules
from engine.words import text

POWER, HERO_POINTS, LIFE = "power", "hero_points", "life"


def purse(rules: HouseRules) -> tuple[Resource, ...]:
    """List power points, hero points and, if any of the campaign's powers can be paid for with it, life."""
    usual = (
        Resource(POWER, text("d10.purse-power"), returns=True),
        Resource(HERO_POINTS, text("d10.purse-hero-points")),
    )
    if any(power.takes_life for power in rules.powers.values()):
        return (*usual, Resource(LIFE, text("d10.purse-life"), npcs_spend=False))
    return usual
