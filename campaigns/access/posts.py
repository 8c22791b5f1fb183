"""Which posts a viewer sees, and which of their secrets."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from campaigns.access.scenes import readable, reads_after
from campaigns.access.viewers import Viewer, viewer_for
from campaigns.markup.segments import Document
from campaigns.models import Post, ReadMark, Scene

PAGE_SIZE = 25


def visible_posts(viewer: Viewer, scene: Scene | None = None) -> QuerySet[Post]:
    """Posts of which the viewer may read something, in one scene or in the whole campaign."""
    if scene is None:
        posts = Post.objects.filter(readable(viewer), deleted=False)
    elif (after := reads_after(viewer, scene)) is None:
        return Post.objects.none()
    else:
        posts = Post.objects.filter(scene=scene, position__gt=after, deleted=False)
    if viewer.is_gm:
        return posts
    addressed = Post.readers.through.objects.filter(post=OuterRef("id"), persona__in=viewer.persona_ids)
    return posts.filter(Q(public=True) | Q(author=viewer.user) | Exists(addressed))


def sees_post(viewer: Viewer, post: Post) -> bool:
    return visible_posts(viewer, post.scene).filter(id=post.id).exists()


def open_post(request: HttpRequest, post_id: str) -> tuple[Viewer, Post]:
    post = get_object_or_404(Post.objects.select_related("scene__campaign", "author"), id=post_id)
    viewer = viewer_for(request, post.scene.campaign)
    if not sees_post(viewer, post):
        raise Http404
    return viewer, post


def reads_whole(viewer: Viewer, post: Post) -> bool:
    """The source and the history hold every secret, past and present, so they are for these readers alone."""
    return viewer.is_gm or post.author_id == viewer.user.id


def may_edit(viewer: Viewer, post: Post) -> bool:
    return viewer.can_play and reads_whole(viewer, post) and (viewer.is_gm or not post.scene.closed)


def secrets_for(document: Document, persona_ids: Collection[str]) -> frozenset[int]:
    """The numbers of the secrets that the player of these personas reads."""
    opened = document.walk(lambda secret: any(reader in persona_ids for reader in secret.readers.values()))
    return frozenset(segment.number for segment in opened if segment.kind == "secret")


def open_secrets(viewer: Viewer, post: Post, document: Document) -> frozenset[int]:
    if reads_whole(viewer, post):
        return frozenset(segment.number for segment in document.walk() if segment.kind == "secret")
    return secrets_for(document, viewer.persona_ids)


def looks_edited(viewer: Viewer, post: Post) -> bool:
    if reads_whole(viewer, post):
        return post.edited_at is not None
    return any(reader == "*" or reader in viewer.persona_ids for reader in post.edited_for)


@dataclass(frozen=True)
class Stretch:
    """Some consecutive posts. Pages start from a post rather than a number, so that none is ever counted."""

    posts: list[Post]
    has_earlier: bool
    # The first post after these.
    following: Post | None


def stretch_of(
    viewer: Viewer, scene: Scene, *, start: str = "", before: str = "", size: int = PAGE_SIZE, with_source: bool = False
) -> Stretch:
    """From the post `start` on (or from the very "first"), up to the post `before`, or else the latest."""
    posts = visible_posts(viewer, scene).select_related("author")
    if not with_source:
        posts = posts.defer("body", "notes")
    # A post that has since been deleted still marks its place; one never seen is as good as none.
    anchor = _seen_position(viewer, scene, start or before) if start != "first" and (start or before) else None
    if start == "first" or (start and anchor is not None):
        found = list(posts.filter(position__gte=anchor or 0).order_by("position")[: size + 1])
        earlier = anchor is not None and posts.filter(position__lt=anchor).exists()
        stretch = Stretch(found[:size], earlier, found[size] if len(found) > size else None)
    else:
        later = posts.filter(position__gte=anchor).order_by("position").first() if anchor else None
        found = list((posts.filter(position__lt=anchor) if anchor else posts).order_by("-position")[: size + 1])
        stretch = Stretch(found[:size][::-1], len(found) > size, later)
    for post in stretch.posts:
        post.scene = scene
    return stretch


def _seen_position(viewer: Viewer, scene: Scene, post_id: str) -> int | None:
    seen = visible_posts(viewer, scene) | Post.objects.filter(scene=scene, deleted=True, public=True)
    return seen.filter(id=post_id).values_list("position", flat=True).first()


def first_unread(viewer: Viewer, scene: Scene) -> Post | None:
    read = ReadMark.objects.filter(scene=scene, user=viewer.user).values_list("position", flat=True).first()
    unread = visible_posts(viewer, scene).filter(position__gt=read or 0).exclude(author=viewer.user)
    return unread.order_by("position").first()
