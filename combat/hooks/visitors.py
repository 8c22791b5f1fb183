"""Those who read a public campaign from outside follow its fights as a spectator would."""

from accounts import extensions
from combat.hooks.scenes import fights_in_campaign, fights_in_scene, portrays_a_combatant

extensions.public_routes.update({"encounter", "round-result"})
extensions.public_parts.update({fights_in_campaign, fights_in_scene, portrays_a_combatant})
