from campaigns.appearance.actions import set_cover
from campaigns.scenes.actions.scenes import set_scene_picture
from tests.cast import picture_file


def plant(world):
    everyone = ("ana", "luis", "spectator", "visitor")
    gm = world.gm
    set_cover(gm, picture_file())
    world.cover("picture", world.secret(gm.campaign.cover_id, *everyone))
    for scene, readers in ((world.scene, everyone), (world.cellar, ["ana"])):
        set_scene_picture(gm, scene, picture_file())
        world.cover("picture", world.secret(scene.picture_id, *readers))
        world.cover("api:scene-picture", scene)
    world.secret(world.spy.portrait_id)
    world.cover("appearance api:appearance api:cover", world.campaign, data={"accent": "teal"})
