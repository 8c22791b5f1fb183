"""Gives the night ferry a pace, a scene that waits for a post, a mention and a holiday to come."""

from datetime import UTC, timedelta

from django.utils import timezone

from campaigns.models import Campaign
from campaigns.models.calendar import start_of
from campaigns.pace.actions.absences import plan_absence
from campaigns.pace.actions.pacing import PaceSettings, await_posts, set_pace
from campaigns.scenes.actions.scenes import create_scene
from tirada.demo.table import Game, Table


def build(table: Table) -> None:
    game = Game(table, Campaign.objects.get(name="The Night Ferry"))
    set_pace(game.gm, PaceSettings(hours=48, days_off=(5, 6), time_zone="Europe/Madrid"))

    ines = game.campaign.personas.get(player=table.one)
    quay = create_scene(game.gm, title="The quay, four hours earlier")
    game.say(
        quay,
        None,
        "The man at the gangway holds her ticket up to the lamp for longer than a ticket takes.\n\n"
        "— Arrieta. We had an Arrieta in March. Family?",
        "@Inés, a flashback while the fight goes on: what did you tell him?",
    )
    await_posts(game.gm, quay, [ines.id])

    leaves = start_of(timezone.localdate() + timedelta(days=10), UTC)
    plan_absence(game.viewer(table.two), table.two.id, leaves, leaves + timedelta(days=7), stand_in_id=table.one.id)
