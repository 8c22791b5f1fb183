from collections.abc import Sequence

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from campaigns import models
from campaigns.access.personas import knows
from campaigns.access.posts import open_post, stretch_of
from campaigns.access.scenes import open_scene
from campaigns.access.viewers import Viewer
from campaigns.actions.composing import Draft
from campaigns.actions.posts import delete_post, edit_post, write_post
from campaigns.api import rolls
from campaigns.api.base import CURSOR, PAGE_SIZE, Shape, fields_of, list_of, listing, read
from campaigns.display.posts import present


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


class Post(PostText):
    id = s.CharField()
    url = s.CharField()
    scene = s.CharField()
    voice = s.ChoiceField(models.Voice.values)
    persona = s.CharField(allow_null=True)
    speaker = s.CharField()
    author = s.CharField()
    body = s.CharField(required=False, allow_blank=True, help_text="Only for those who may edit the post.")
    html = s.CharField(allow_blank=True)
    notes_html = s.CharField(allow_blank=True)
    rolls = rolls.Roll(many=True)
    edited = s.BooleanField()
    retracted = s.BooleanField()
    created_at = s.DateTimeField()


def describe(viewer: Viewer, posts: Sequence[models.Post]) -> list[dict[str, object]]:
    return [
        {
            **fields_of(view, "id", "voice", "author", "edited", "retracted", "created_at"),
            **(fields_of(post, "body", "notes") if view.may_edit else {}),
            "url": post.get_absolute_url(),
            "scene": view.scene_id,
            "persona": view.speaker.persona_id or None,
            "speaker": view.speaker.name,
            "recipients": post.recipients and [r for r in post.recipients if knows(viewer, viewer.all_personas[r])],
            "html": view.story,
            "notes_html": view.notes,
            "rolls": [rolls.describe(roll) for roll in view.rolls],
        }
        for post, view in zip(posts, present(viewer, posts), strict=True)
    ]


def reply(viewer: Viewer, post: models.Post, status: int = 200) -> Response:
    return Response(Post(describe(viewer, [post])[0]).data, status)


class Posts(APIView):
    @extend_schema(parameters=[CURSOR], responses=list_of(Post))
    def get(self, request: Request, scene_id: str) -> Response:
        """Oldest first."""
        viewer, scene = open_scene(request, scene_id)
        start = request.query_params.get("cursor") or "first"
        stretch = stretch_of(viewer, scene, start=start, size=PAGE_SIZE, with_source=True)
        return listing(
            request, Post, describe(viewer, stretch.posts), stretch.following.id if stretch.following else ""
        )

    @extend_schema(request=NewPost, responses={201: Post})
    def post(self, request: Request, scene_id: str) -> Response:
        viewer, scene = open_scene(request, scene_id)
        viewer.require_play()
        sent = read(request, NewPost)
        speaker = sent.get("persona") or (models.Voice.NARRATOR if viewer.is_gm else models.Voice.SELF)
        draft = Draft(sent["body"], sent.get("notes", ""), speaker, sent.get("recipients"))
        return reply(viewer, write_post(viewer, scene, draft), 201)


class OnePost(APIView):
    @extend_schema(responses=Post)
    def get(self, request: Request, post_id: str) -> Response:
        return reply(*open_post(request, post_id))

    @extend_schema(request=PostText, responses=Post)
    def patch(self, request: Request, post_id: str) -> Response:
        viewer, post = open_post(request, post_id)
        text = fields_of(post, "body", "notes", "recipients") | read(request, PostText, partial=True)
        return reply(viewer, edit_post(viewer, post, Draft(**text)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, post_id: str) -> Response:
        delete_post(*open_post(request, post_id))
        return Response(status=204)


urlpatterns = [
    path("scenes/<slug:scene_id>/posts/", Posts.as_view(), name="posts"),
    path("posts/<slug:post_id>/", OnePost.as_view(), name="post"),
]
