from datetime import timedelta

from django.utils import timezone

from accounts.notifications.mail import preference_of
from campaigns.members.actions.personas import update_persona
from campaigns.pace.actions.absences import plan_absence
from campaigns.pace.actions.pacing import PaceSettings, await_posts, set_pace
from campaigns.scenes.actions.scenes import create_scene, set_cast
from characters.actions.calls import Call, call_for_check
from combat.actions.roster import Entry, start_fight


def plant(world):
    marker, game, campaign = world.marker, world.game, world.campaign
    set_pace(world.gm, PaceSettings(hours=48))

    well = create_scene(world.gm, [world.ana.id, world.luis.id], title=marker("left-scene", "ana"))
    game.say(well, None, f"@luis @ana @spectator {marker('lost-mention', 'ana')}")
    await_posts(world.gm, well, [world.ana.id, world.luis.id])
    call_for_check(world.gm, well, Call({world.luis.id: "skill_notice"}))
    set_cast(world.gm, well, [world.ana.id])
    world.say(None, f"@luis @ana, look. [private=Ana]{marker('beside-a-mention', 'ana')} @luis[/private]")

    double = game.character(world.users["ana"], marker("awaited-in-hiding", "ana"), "", {})
    update_persona(world.gm, double, hidden=True)
    square = create_scene(world.gm, title="The square")
    await_posts(world.gm, square, [double.id])
    call_for_check(world.gm, square, Call({double.id: "skill_notice"}))
    start_fight(world.gm, square, "Ambush", [Entry(double, "others", hidden=True)])

    leaves = timezone.now() + timedelta(days=30)
    absence = plan_absence(world.viewer("ana"), world.users["ana"].id, leaves, leaves + timedelta(days=7))
    token = world.secret(preference_of(world.users["outsider"]).token, gm=False)

    world.cover("notifications mail-settings")
    world.cover("unsubscribe", token)
    world.cover("waiting", campaign, targets=["waiting"])
    world.cover("pace pause resume absences", campaign)
    world.cover("end-absence", campaign, absence)
    for scene in (well, square):
        world.cover("scene", scene, targets=["panels"])
        world.cover("await-posts", scene)
