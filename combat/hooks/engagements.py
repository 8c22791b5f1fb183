"""A running fight keeps its characters from resting and trading."""

from campaigns.models import Campaign
from characters.extensions import engagements
from combat.models import Combatant


def fighting_in(campaign: Campaign) -> list[str]:
    fighting = Combatant.objects.filter(engaged=True, persona__campaign=campaign)
    return list(fighting.values_list("persona_id", flat=True))


engagements.append(fighting_in)
