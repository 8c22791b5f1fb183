"""Long scenes: a page of posts written through the site's own actions, and then copied in bulk."""

import re
import secrets
from dataclasses import dataclass

from django.db import connection, transaction
from django.db.models import F, Max, QuerySet

from accounts.models import User
from campaigns.models import Campaign, LoggedRoll, Persona, Post, Scene
from campaigns.models.passages import Passage
from campaigns.scenes.actions.scenes import create_scene
from engine.values import Values
from tirada.demo.table import Game, Table

FIGHTER: Values = {"skill_brawl": 4, "skill_stealth": 3, "skill_notice": 2}
PROSE = (
    "The wheel has not turned since the flood, and the yard smells of wet flour. Somebody has been here before them: "
    "the chain on the gate is cut, and there is a *lantern* on the sill, still warm.\n\n"
    "— We could come back in the morning.\n\n"
    "Nobody answers. The door gives at the second push, and the dark beyond it is full of small, busy sounds that "
    "stop **one after another** as the light goes in."
)
# Of every five posts, three have rolls and two have a secret.
ENDINGS = (
    "",
    " She listens at the stairs [[1d20+5]].",
    " [private=Ana]There is a boot behind the sacks, and it moves.[/private]",
    " He tries the hatch [[2d6+1]], and then his shoulder [[4d6kh3]].",
    " A board creaks [[1d10]]. [private=Luis]It came from above [[1d6]].[/private]",
)
TEXTS = [PROSE + ENDINGS[index % len(ENDINGS)] for index in range(25)]
COMMON_WORD, RARE_WORD = "lantern", "heron"


@dataclass(frozen=True)
class Story:
    game: Game
    scene: Scene
    ana: Persona

    @property
    def player(self) -> User:
        return self.game.table.one

    @property
    def last_page(self) -> str:
        return self.scene.get_absolute_url()

    @property
    def first_page(self) -> str:
        return f"{self.last_page}?from=first"


def new_table(name: str) -> Table:
    return Table(*(User.objects.create(username=f"{name}-{seat}") for seat in ("gm", "one", "two")))


@transaction.atomic
def new_story(table: Table, posts: int) -> Story:
    """Make a campaign with a scene of so many posts: fewer than a page, or a whole number of pages.

    Another scene has the only post with the rare word.
    """
    game = table.campaign("The Mill", "ryf", "en", "")
    ana, luis = game.character(table.one, "Ana", "", FIGHTER), game.character(table.two, "Luis", "", FIGHTER)
    game.say(create_scene(game.gm, title="The road"), None, f"A {RARE_WORD} stands in the ford.")
    scene = create_scene(game.gm, title="The yard")
    for index, text in enumerate(TEXTS[:posts]):
        game.say(scene, (None, ana, luis)[index % 3], text)
    if posts > len(TEXTS):
        _repeat(scene, posts // len(TEXTS) - 1)
    return Story(game, scene, ana)


def _repeat(scene: Scene, times: int) -> None:
    posts, rolls = Post.objects.filter(scene=scene), LoggedRoll.objects.filter(scene=scene)
    old_ids = [*posts.values_list("id", flat=True), *rolls.values_list("id", flat=True)]
    # In order, since scattered keys make a large insert several times slower.
    fresh = iter(sorted(secrets.token_hex(7) for _ in range(times * len(old_ids))))
    new_ids = [{old: next(fresh) for old in old_ids} for _ in range(times)]
    stride = posts.aggregate(last=Max("position"))["last"]
    for rows in (
        posts,
        rolls,
        Post.readers.through.objects.filter(post__scene=scene),
        LoggedRoll.readers.through.objects.filter(loggedroll__scene=scene),
        Passage.objects.filter(post__scene=scene),
    ):
        _copy(rows, new_ids, stride)
    Campaign.objects.filter(id=scene.campaign_id).update(clock=F("clock") + stride * times)


def _copy(rows: QuerySet, new_ids: list[dict[str, str]], stride: int) -> None:
    """Copy rows in SQL, with new ids and later positions. Making a model of each would outlast all the benchmarks."""
    meta, quote = rows.model._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    any_id = re.compile("|".join(new_ids[0]))

    def copied(value: object, column: str, holds_ids: bool, copy: int) -> object:
        if column == "position":
            return value + stride * (copy + 1)
        return any_id.sub(lambda found: new_ids[copy][found[0]], value) if holds_ids else value

    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*(field.attname for field in fields)).query.sql_with_params())
        originals = [
            [(value, f.column, bool(any_id.search(str(value)))) for value, f in zip(row, fields, strict=True)]
            for row in cursor.fetchall()
        ]
        columns, slots = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
        cursor.executemany(
            f"INSERT INTO {quote(meta.db_table)} ({columns}) VALUES ({slots})",
            ([copied(*cell, copy) for cell in row] for copy in range(len(new_ids)) for row in originals),
        )
