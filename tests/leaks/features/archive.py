from campaigns.models import Campaign
from campaigns.models.imports import Claim


def plant(world):
    campaign = world.campaign
    waiting = world.game.character(None, "Unclaimed", "", {})
    claim = Claim.objects.create(persona=waiting, former_player="someone")
    world.secret(claim.token)

    world.cover("import-campaign api:imports")
    world.cover("claim api:claim api:accept-claim", claim.token)
    world.cover("renew-claim api:renew-claim", campaign, waiting)
    world.cover("people downloads api:export api:claims import-character api:import-character", campaign)
    world.cover("api:book", campaign, query="?binding=html&notes=true")
    for each in (campaign, *Campaign.objects.filter(name="The Marches")):
        world.cover("export", each)
        world.cover("book", each, query="?binding=epub&dice&notes")
    for persona in (world.ana, world.spy):
        world.cover("export-character api:export-character", persona)
