"""Fills the load test's database, and prints a seat for each user. It is a process apart, for its own settings."""

import json
import sys

from tirada.commands import start_django


def seats(campaigns: int) -> list[tuple[str, str, str]]:
    """Make the campaigns, and return a cookie, a campaign id and a scene id for each user."""
    from django.core.management import call_command

    from benchmarks.server import cookie_of
    from benchmarks.stories import new_story, new_table

    call_command("migrate", verbosity=0)
    stories = [new_story(new_table(f"crowd{number}"), posts=250) for number in range(campaigns)]
    return [
        (cookie_of(user), story.game.campaign.id, story.scene.id)
        for story in stories
        for user in (story.game.table.gm, story.game.table.one, story.game.table.two)
    ]


if __name__ == "__main__":
    start_django()
    print(json.dumps(seats(int(sys.argv[1]))))
