"""Reading and writing posts, and the rolls that go on them."""

from collections.abc import Sequence

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s
from rest_framework.request import Request

from campaigns import models
from campaigns.core.access.personas import knows
from campaigns.core.access.posts import open_post, reads_whole
from campaigns.core.access.rolls import visible_rolls, waiting_rolls
from campaigns.core.access.scenes import open_scene
from campaigns.core.described.api import ValuesField
from campaigns.core.viewers import Viewer, gm_viewer
from campaigns.markup.html import plain_text
from campaigns.markup.segments import Document
from campaigns.posts.actions import writing as actions
from campaigns.posts.actions.composing import Draft, compose
from campaigns.posts.actions.merging import version_of
from campaigns.posts.actions.rolling import RollOrder, roll_first
from campaigns.posts.api import rolls
from campaigns.posts.display.chips import RollView
from campaigns.posts.display.posts import Preview, present, preview, quotation
from campaigns.posts.paging import post_page
from web.api.base import PAGE_SIZE, Reply, Sent, Shape, fields_of, renamed
from web.api.routes import Page, Routes

api = Routes()


class PostText(Shape):
    body = s.CharField(allow_blank=True)
    notes = s.CharField(required=False, allow_blank=True)
    recipients = s.ListField(
        child=s.CharField(),
        required=False,
        allow_null=True,
        help_text="Persona ids. [] is the GM alone; null, everyone.",
    )


class NewPost(PostText):
    persona = s.CharField(
        required=False,
        allow_null=True,
        help_text='A persona\'s id, "narrator" or "self". Without it a GM narrates, and a player is out of character.',
    )


class PostEdit(PostText):
    version = s.CharField(
        required=False, help_text="The post's `version` as you read it. Later edits are merged, or yours is refused."
    )


class Post(PostText):
    id = s.CharField()
    url = s.CharField()
    scene = s.CharField()
    voice = s.ChoiceField(models.Voice.values)
    persona = s.CharField(allow_null=True)
    speaker = s.CharField()
    author = s.CharField()
    body = s.CharField(required=False, allow_blank=True, help_text="Only for those who may edit the post.")
    version = s.CharField(required=False, help_text="Only for those who may edit the post.")
    html = s.CharField(allow_blank=True)
    notes_html = s.CharField(allow_blank=True)
    rolls = rolls.Roll(many=True)
    secrets = s.DictField(child=s.CharField(allow_blank=True), required=False, help_text="By number, for the GM.")
    edited = s.BooleanField()
    retracted = s.BooleanField()
    created_at = s.DateTimeField()


class Destination(Shape):
    scene = s.CharField()


class Revelation(Shape):
    secret = s.IntegerField(allow_null=True, help_text="Its number in `secrets`; null opens the post to everyone.")


class Revision(Shape):
    body = s.CharField(allow_blank=True)
    notes = s.CharField(allow_blank=True)
    replaced_at = s.DateTimeField()


class NewRoll(Shape):
    persona = s.CharField(required=False)
    expression = s.CharField(required=False)
    check = s.CharField(required=False)
    reason = s.CharField(required=False, max_length=200)
    modifier = s.IntegerField(required=False, min_value=-999, max_value=999)
    difficulty = s.IntegerField(required=False, min_value=-999, max_value=9999)
    parameters = ValuesField(required=False)
    seen = s.ChoiceField(["everyone", "private", "blind"], default="everyone")


class PostPreview(Shape):
    html = s.CharField(source="story", allow_blank=True)
    notes_html = s.CharField(source="notes", allow_blank=True)
    audience = s.CharField(allow_blank=True)


class Quotation(Shape):
    body = s.CharField()


def as_draft(viewer: Viewer, sent: Sent) -> Draft:
    """Read a `NewPost` as a draft. With no persona, a GM narrates and a player is out of character."""
    speaker = sent.get("persona") or (models.Voice.NARRATOR if viewer.is_gm else models.Voice.SELF)
    return Draft(sent["body"], notes=sent.get("notes", ""), speaker=speaker, recipients=sent.get("recipients"))


def describe_one(viewer: Viewer, found: models.Post) -> Reply:
    """Build the `Post` reply for a single post."""
    return describe(viewer, [found])[0]


def _secrets(found: models.Post) -> dict[int, str]:
    """Return the plain text of each secret in a post, by its number."""
    return {
        each.number: plain_text(Document(each.children), ()) for each in found.document.walk() if each.kind == "secret"
    }


def _known_recipients(viewer: Viewer, found: models.Post) -> list[str] | None:
    """List the recipients whom the viewer knows of. None is a post for everyone."""
    if found.recipients is None:
        return None
    return [each for each in found.recipients if knows(viewer, viewer.all_personas[each])]


def describe(viewer: Viewer, posts: Sequence[models.Post]) -> list[Reply]:
    """Build a `Post` reply for each of these posts, as the viewer may read it."""
    return [
        {
            **fields_of(view, "id", "voice", "author", "edited", "retracted", "created_at"),
            **(fields_of(post, "body", "notes") | {"version": version_of(post)} if view.may_edit else {}),
            **({"secrets": _secrets(post)} if viewer.is_gm else {}),
            "url": post.get_absolute_url(),
            "scene": view.scene_id,
            "persona": view.speaker.persona_id or None,
            "speaker": view.speaker.name,
            "recipients": _known_recipients(viewer, post),
            "html": view.story,
            "notes_html": view.notes,
            "rolls": [rolls.describe(roll) for roll in view.rolls],
        }
        for post, view in zip(posts, present(viewer, posts), strict=True)
    ]


@api("GET scenes/<scene_id>/posts/", lists=Post)
def posts(request: Request, scene_id: str) -> Page:
    """Oldest first."""
    viewer, scene = open_scene(request, scene_id)
    start = request.query_params.get("cursor") or "first"
    page = post_page(viewer, scene, start=start, size=PAGE_SIZE, with_source=True)
    return Page(describe(viewer, page.posts), page.following.id if page.following else "")


@api("POST scenes/<scene_id>/posts/", takes=NewPost, gives=Post, status=201)
@renamed(speaker="persona")
def new_post(request: Request, scene_id: str, sent: Sent) -> Reply:
    viewer, scene = open_scene(request, scene_id)
    return describe_one(viewer, actions.write_post(viewer, scene, as_draft(viewer, sent)))


@api("POST scenes/<scene_id>/posts/preview/", takes=NewPost, gives=PostPreview, writes_nothing=True)
@renamed(speaker="persona")
def preview_post(request: Request, scene_id: str, sent: Sent) -> Preview:
    """How a post would read. Nothing is posted or rolled."""
    viewer, scene = open_scene(request, scene_id)
    viewer.require_play()
    draft = as_draft(viewer, sent)
    persona = actions.speaker_of(viewer, draft.speaker)[1]
    return preview(viewer, compose(viewer, draft, persona, waiting_rolls(viewer, scene)))


@api("GET posts/<post_id>/", gives=Post)
def post(request: Request, post_id: str) -> Reply:
    return describe_one(*open_post(request, post_id))


@api("PATCH posts/<post_id>/", takes=PostEdit, gives=Post)
def edit_post(request: Request, post_id: str, sent: Sent) -> Reply:
    """Its rolls are kept."""
    viewer, found = open_post(request, post_id)
    draft = Draft(
        sent.get("body", found.body),
        notes=sent.get("notes", found.notes),
        recipients=sent.get("recipients", found.recipients),
    )
    return describe_one(viewer, actions.edit_post(viewer, found, draft, sent.get("version", "")))


@api("DELETE posts/<post_id>/")
def delete_post(request: Request, post_id: str) -> None:
    """Its rolls stay in the log."""
    actions.delete_post(*open_post(request, post_id))


@api("GET posts/<post_id>/revisions/", lists=Revision)
def revisions(request: Request, post_id: str) -> list[models.Revision]:
    """For the author and the GM; empty for anyone else."""
    viewer, found = open_post(request, post_id)
    return list(found.revisions.all()) if reads_whole(viewer, found) else []


@api("GET posts/<post_id>/quotation/", gives=Quotation)
def quote_post(request: Request, post_id: str) -> Reply:
    """Text to put in a reply, without the post's secrets."""
    return {"body": quotation(*open_post(request, post_id))}


@api("POST posts/<post_id>/move/", takes=Destination, gives=Post)
def move_post(request: Request, post_id: str, sent: Sent) -> Reply:
    viewer, found = open_post(request, post_id)
    return describe_one(viewer, actions.move_post(viewer, found, open_scene(request, sent["scene"])[1]))


@api("POST posts/<post_id>/reveal/", takes=Revelation, gives=Post)
def reveal_secret(request: Request, post_id: str, sent: Sent) -> Reply:
    viewer, found = open_post(request, post_id)
    actions.reveal_secret(viewer, found, sent["secret"])
    return describe_one(viewer, found)


@api("POST scenes/<scene_id>/rolls/", takes=NewRoll, gives=rolls.Roll, status=201)
def new_roll(request: Request, scene_id: str, sent: Sent) -> Reply:
    """An `expression`, or a `check` of the persona's sheet. It shows on the caller's next post in the scene."""
    viewer, scene = open_scene(request, scene_id)
    persona, seen = sent.pop("persona", ""), sent.pop("seen")
    return rolls.describe(RollView.of(viewer, roll_first(viewer, scene, persona, RollOrder(**sent), seen)))


@api("GET scenes/<scene_id>/rolls/", lists=rolls.Roll)
def rolls_waiting(request: Request, scene_id: str) -> list[Reply]:
    """The caller's rolls that wait for their next post."""
    viewer, scene = open_scene(request, scene_id)
    return [rolls.describe(RollView.of(viewer, logged)) for logged in waiting_rolls(viewer, scene)]


@api("POST campaigns/<campaign_id>/rolls/<roll_id>/reveal/")
def reveal_roll(request: Request, campaign_id: str, roll_id: str) -> None:
    viewer = gm_viewer(request, campaign_id)
    actions.reveal_roll(viewer, get_object_or_404(visible_rolls(viewer), id=roll_id))


urlpatterns = api.patterns()
