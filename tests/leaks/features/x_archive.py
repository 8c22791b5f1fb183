from campaigns.models.imports import Claim


def plant(world):
    campaign = world.campaign
    waiting = world.game.character(None, "Unclaimed", "", {})
    claim = Claim.objects.create(persona=waiting, former_player="someone")
    world.secret(claim.token)

    world.cover("import-campaign api:imports")
    world.cover("claim", claim.token)
    world.cover("renew-claim", campaign, waiting)
    world.cover("people downloads export api:export import-character", campaign)
    for binding in ("epub", "html"):
        world.cover("book api:book", campaign, query=f"?binding={binding}&dice=true&notes=true")
    for persona in (world.ana, world.spy):
        world.cover("export-character", persona)
