"""A plan's rows gathered into the engine's values."""

from functools import cached_property

from django.utils.translation import gettext as _

from accounts.models import random_id
from campaigns.models import Persona
from characters.access.sheets import sheet_of, values_of
from engine.systems.d6 import war
from warfare.access.battles import armies_of
from warfare.access.houses import units_at_war, war_rules
from warfare.models import Army, Battle
from warfare.models.battles import Side
from web.refusals import reasons_by_field


class Muster:
    """A snapshot of a plan's armies. Each leader gets a fresh id, for the combatant that they will be."""

    def __init__(self, battle: Battle) -> None:
        self.battle, self.campaign = battle, battle.scene.campaign
        self.rules, self.armies = war_rules(self.campaign), armies_of(battle)
        self.leaders = {side: {random_id(): p for p in _leaders_of(army)} for side, army in self.armies.items()}

    @cached_property
    def forces(self) -> tuple[war.Army, war.Army]:
        """The attacker and the defender, once each has a commander."""
        return self._force(self.armies[Side.ATTACKER]), self._force(self.armies[Side.DEFENDER])

    @cached_property
    def problems(self) -> list[str]:
        """Why the battle cannot start."""
        found = [reason for army in self.armies.values() for reason in self._army_problems(army)]
        one, other = ({p.player_id or p.id for p in leaders.values()} for leaders in self.leaders.values())
        if one & other:
            found.append(_("No character or player can lead on both sides."))
        if found:
            return found
        reasons = reasons_by_field(war.opening_problems(self.rules, self.battle.field, *self.forces))
        return [reason for listed in reasons.values() for reason in listed]

    @property
    def gm_side(self) -> str:
        """The side that the GM commands against a player, if there is one."""
        unplayed = [side for side, army in self.armies.items() if army.commander and not army.commander.player_id]
        return unplayed[0] if len(unplayed) == 1 and all(army.commander for army in self.armies.values()) else ""

    def _army_problems(self, army: Army) -> list[str]:
        found = [] if army.commander else [_("%(name)s needs a commander.") % {"name": army.house.name}]
        for persona in self.leaders[army.side].values():
            if persona.retired or not sheet_of(persona).in_play:
                found.append(_("%(name)s has no sheet in play.") % {"name": persona.name})
        away = units_at_war(army.house) & set(army.units)
        busy = (unit.name for unit in army.house.sheet.units if unit.id in away)
        return found + [_("%(name)s is away at another battle.") % {"name": name} for name in busy]

    def _force(self, army: Army) -> war.Army:
        commander, *lieutenants = (
            war.Leader(key, persona.name, values_of(self.campaign, sheet_of(persona)))
            for key, persona in self.leaders[army.side].items()
        )
        units = tuple(unit for unit in army.house.sheet.units if unit.id in army.units)
        return war.Army(army.side, army.house.name, commander, units, tuple(lieutenants), army.at_home, army.dug_in)


def _leaders_of(army: Army) -> list[Persona]:
    lieutenants = [each.persona for each in army.lieutenants.select_related("persona")]
    return [army.commander, *lieutenants] if army.commander else lieutenants
