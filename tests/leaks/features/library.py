from django.http import QueryDict
from django.utils.http import urlencode

from campaigns.library.actions import HandoutContents, save_handout, save_note, set_bookmark
from campaigns.models import Post
from campaigns.posts.actions.pictures import upload_picture
from campaigns.scenes.actions.drafts import save_draft
from campaigns.scenes.forms import read_submission
from tests.cast import picture_file


def plant(world):
    plant_drafts(world)
    plant_handouts(world)
    plant_notebooks(world)
    cover_search(world)


def plant_drafts(world):
    for role in ("ana", "luis"):
        for name in ("set-aside", "draft"):
            fields = {field: world.marker(f"{role}-{name}-{field}", role, gm=False) for field in ("body", "notes")}
            save_draft(world.viewer(role), world.scene, read_submission(QueryDict(urlencode(fields))))
    for scene in (world.scene, world.cellar):
        world.cover("save-draft", scene, data={"body": "Long ago", "draft-age": "9999"})
        for intent in ("post", "roll"):
            overtaken = {"draft-seen": "nothing", "intent": intent, "body": "Late", "roll-seen": "everyone"}
            world.cover("write", scene, data=overtaken | {"speaker": "self", "audience": "everyone"})


def plant_handouts(world):
    marker, picture = world.marker, upload_picture(world.gm, picture_file())
    world.secret(picture.id, "ana")
    secret = f"[private=Ana]{marker('lore-secret', 'ana')} ![]({picture.get_absolute_url()})[/private]"
    readers = [world.luis.id, world.spy.id]
    handouts = [
        save_handout(world.gm, HandoutContents("Lore", f"Open. {secret}", None, "lore", marker("handout-notes"))),
        save_handout(world.gm, HandoutContents(marker("letter-title", "luis"), marker("letter", "luis"), readers)),
        save_handout(world.gm, HandoutContents(marker("unshared-title"), marker("unshared"))),
    ]
    world.secret(handouts[1].id, "luis")
    world.cover("picture", picture)
    world.cover("handouts", world.campaign, targets=["handouts"])
    world.cover("new-handout", world.campaign)
    for handout in handouts:
        world.cover("handout edit-handout delete-handout", handout)


def plant_notebooks(world):
    luis, post = (
        world.viewer("luis"),
        world.say(world.ana, f"Mark this [private]{world.marker('marked', 'ana')}[/private]"),
    )
    note = save_note(luis, world.marker("note-title", "luis", gm=False), world.marker("note", "luis", gm=False))
    set_bookmark(luis, post, world.marker("bookmark", "luis", gm=False))
    world.cover("notes bookmarks", world.campaign)
    world.cover("edit-note delete-note", world.campaign, note)
    world.cover("bookmark remove-bookmark", post)
    world.cover("bookmark", Post.objects.filter(scene=world.cellar).first())


def cover_search(world):
    """Every marker starts "zq", and is matched by the shortest prefix that is searched as one."""
    marked = " ".join(Post.objects.filter(scene__campaign=world.campaign).values_list("body", flat=True))
    starts = sorted({marker[:3] for marker in world.markers if marker.startswith("zq") and marker in marked})
    for words in (*starts, "open", "dusk"):
        world.cover("api:search", world.campaign, query=f"?q={words}")
    for query in ("q=open", "speaker=narrator", f"speaker={world.spy.id}", f"scene={world.cellar.id}"):
        world.cover("search", world.campaign, query=f"?{query}")
    for query in ("only=secret", f"scene={world.cellar.id}"):
        world.cover("roll-log api:rolls", world.campaign, query=f"?{query}")
