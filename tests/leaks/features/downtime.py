from campaigns.scenes.actions.scenes import create_scene
from characters.actions.downtime import apply_downtime, preview_downtime
from characters.actions.editing import save_sheet
from engine.contract.downtime import Plan


def plant(world):
    marker, game = world.marker, world.game
    cook = game.character(None, "Cook", "", {"gear": ({"item": marker("npc-gear"), "quantity": 1},)})
    stowaway = game.character(None, marker("resting-unseen"), "", {"skill_medicine": 5}, hidden=True)
    party = [cook.id, stowaway.id]
    plan = Plan({"nights": 2}, {who: {"medic": stowaway.id} for who in party})
    results = []
    for scene in (world.scene, create_scene(world.gm, [world.ana.id], title="The loft")):
        for persona in (cook, stowaway):
            save_sheet(world.gm, persona, {"life": 3})
        outcome = preview_downtime(world.gm, party, plan)
        world.secret(outcome.downtime.secret, gm=False)
        story = marker("private-downtime", "ana") if scene.private else ""
        results.append(apply_downtime(world.gm, scene, party, plan, outcome.digest, story))
    ahead = preview_downtime(world.gm, party, plan).downtime
    world.secret(ahead.secret, gm=False)

    world.cover("downtime", world.campaign, targets=["members"], data={"party": party})
    for downtime in (*results, ahead):
        world.cover("downtime-result", downtime, targets=["arithmetic"])
        world.cover("undo-downtime", downtime)
    world.cover("api:undo-downtime", world.campaign, results[0].post)
    for persona in (world.ana, cook, stowaway):
        world.cover("give", persona, data={"to": stowaway.id, "money": 1})
