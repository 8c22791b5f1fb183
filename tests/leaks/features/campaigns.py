from campaigns.members.actions.campaigns import update_campaign
from campaigns.members.actions.members import create_invite
from campaigns.members.actions.personas import create_persona, update_persona
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.pictures import upload_picture
from campaigns.posts.actions.rolling import RollOrder, roll_first
from campaigns.posts.actions.writing import delete_post, edit_post, write_post
from campaigns.scenes.actions.scenes import create_scene, set_cast, update_scene
from tests.cast import picture_file


def plant(world):
    campaign, scene, marker = world.campaign, world.scene, world.marker
    update_campaign(world.gm, gm_notes=marker("campaign-notes"))
    update_scene(world.gm, scene, gm_notes=marker("scene-notes"))
    update_persona(world.gm, world.ana, gm_notes=marker("persona-notes"))
    spy = create_persona(world.gm, name=marker("hidden-npc"), player=None, hidden=True, portrait=picture_file())
    world.secret(spy.id)
    invite = create_invite(world.gm)
    world.secret(invite.token)

    picture = upload_picture(world.viewer("ana"), picture_file())
    world.secret(picture.id, "ana")
    mixed = world.say(
        world.ana,
        f"In the open. [private]{marker('for-gm', 'ana')} [[1d6 {marker('secret-roll', 'ana')}]] "
        f"![]({picture.get_absolute_url()})[/private] [private=Luis]{marker('for-luis', 'ana', 'luis')}[/private]",
        f"[private]{marker('in-notes', 'ana')}[/private]",
    )
    nested = world.say(
        None,
        f"Dusk. [private=Ana, Luis, {spy.name}]{marker('outer', 'ana', 'luis')} "
        f"[private=Ana]{marker('inner', 'ana')}[/private][/private]",
    )
    whisper = write_post(world.gm, scene, Draft(marker("whisper", "ana"), "", "narrator", [world.ana.id, spy.id]))
    wholly_secret = world.say(None, f"[private=Ana]{marker('whole', 'ana')}[/private]")
    world.secret(wholly_secret.id, "ana")
    edited = world.say(world.ana, f"Oops {marker('old-version', 'ana')}")
    edit_post(world.viewer("ana"), edited, Draft("Nothing to see."))
    deleted = world.say(world.ana, marker("deleted", gm=False))
    delete_post(world.viewer("ana"), deleted)
    blind = roll_first(world.viewer("ana"), scene, "", RollOrder(f"1d6+{world.secret('7654321')}"), "blind")

    cellar = create_scene(world.gm, [world.ana.id], title=marker("private-scene", "ana"))
    world.secret(cellar.id, "ana")
    below = world.game.say(cellar, world.ana, f"{marker('in-cellar', 'ana')} [[1d6 {marker('cellar-roll', 'ana')}]]")
    attic = create_scene(world.gm, [world.ana.id], title="The attic")
    early = world.game.say(attic, None, f"{marker('before-luis', 'ana')} [[1d6 {marker('early-roll', 'ana')}]]")
    set_cast(world.gm, attic, [world.ana.id, world.luis.id], from_now_on=True)
    world.game.say(attic, None, marker("after-luis", "ana", "luis"))
    world.cellar, world.attic, world.spy = cellar, attic, spy

    world.cover("home new-campaign preferences set-language site health enter-demo all-rules writing-help")
    world.cover("api:campaigns api:schema")
    world.cover("rules", "ryf")
    world.cover("set-administrator", world.users["ana"])
    world.cover("campaign", campaign, targets=["scenes"])
    world.cover("cast", campaign, targets=["cast"])
    world.cover("roll-log", campaign, targets=["log"])
    world.cover("campaign-settings people new-invite view-as new-persona new-scene upload-picture", campaign)
    world.cover("campaign-rules house-rules api:campaign api:invites api:personas api:scenes api:rolls", campaign)
    world.cover("delete-campaign api:remove-campaign", campaign, data={"name": "Another"})
    world.cover("invite api:accept-invite", invite.token)
    world.cover("revoke-invite", campaign, invite)
    world.cover("change-role remove-member", campaign, campaign.memberships.get(user__username="luis"))
    world.cover("reveal-roll", campaign, blind)
    for each in (picture, spy.portrait):
        world.cover("picture", each)
    for persona in (world.ana, spy):
        world.cover("persona edit-persona retire-persona", persona)
    preview = {"intent": "preview", "body": "[private=zq]?[/private]", "speaker": "self", "audience": "everyone"}
    for each in (scene, cellar, attic):
        world.cover("scene", each, targets=["posts", "panels"])
        world.cover("scene-unread mark-scene-read edit-scene shift-scene api:posts", each)
        world.cover("write", each, data=preview)
    for post in (mixed, nested, whisper, wholly_secret, edited, deleted, below, early):
        world.cover("post post-details edit-post mark-unread api:post api:mark-unread", post)
        world.cover("scene", post.scene, query=f"?quote={post.id}&from={post.id}")
    world.cover("delete-post move-post reveal-secret", whisper, data={"secret": "post"})
