"""A scene, a page at a time. Pages start from a post rather than a number, so that none is ever counted."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import QuerySet

from campaigns.core.access.posts import addressed_to, visible_posts
from campaigns.core.access.scenes import reads_after
from campaigns.core.viewers import Viewer
from campaigns.models import Post, ReadMark, Scene
from web.prepared import prepared

PAGE_SIZE = 25
END = 2**63 - 1


@dataclass(frozen=True)
class PostPage:
    posts: list[Post]
    has_earlier: bool
    # The first post after these.
    following: Post | None


def post_page(
    viewer: Viewer, scene: Scene, *, start: str = "", before: str = "", size: int = PAGE_SIZE, with_source: bool = False
) -> PostPage:
    """From the post `start` on (or from the very "first"), up to the post `before`, or else the latest."""
    anchor = _seen_position(viewer, scene, start or before) if start != "first" and (start or before) else None
    if start == "first" or (start and anchor is not None):
        found = posts_between(viewer, scene, (anchor or 1) - 1, END, size + 1, with_source=with_source)
        earlier = anchor is not None and bool(posts_between(viewer, scene, 0, anchor, 1))
        return PostPage(found[:size], earlier, found[size] if len(found) > size else None)
    later = posts_between(viewer, scene, anchor - 1, END, 1) if anchor else []
    found = posts_between(viewer, scene, 0, anchor or END, size + 1, backwards=True, with_source=with_source)
    return PostPage(found[:size][::-1], len(found) > size, next(iter(later), None))


def posts_between(
    viewer: Viewer,
    scene: Scene,
    after: int,
    before: int,
    limit: int,
    *,
    backwards: bool = False,
    with_source: bool = False,
) -> list[Post]:
    """The visible posts that lie strictly between two positions."""
    if (joined := reads_after(viewer, scene)) is None:
        return []
    values = (scene.id, max(after, joined), before, viewer.user.id, viewer.persona_ids)
    posts = _between(*values, is_gm=viewer.is_gm, limit=limit, backwards=backwards, with_source=with_source)
    for post in posts:
        post.scene = scene
    return posts


@prepared
def _between(
    scene_id: str,
    after: int,
    before: int,
    user_id: str,
    persona_ids: Collection[str],
    *,
    is_gm: bool,
    limit: int,
    backwards: bool,
    with_source: bool,
) -> QuerySet[Post]:
    posts = Post.objects.filter(scene=scene_id, position__gt=after, position__lt=before, deleted=False)
    if not is_gm:
        posts = addressed_to(posts, user_id, persona_ids)
    unread_columns = () if with_source else ("body", "notes")
    columns = (field.name for field in Post._meta.concrete_fields if field.name not in unread_columns)
    posts = posts.select_related("author").only(*columns, "author__username")
    return posts.order_by("-position" if backwards else "position")[:limit]


def _seen_position(viewer: Viewer, scene: Scene, post_id: str) -> int | None:
    """A post that has since been deleted still marks its place; one never seen is as good as none."""
    seen = visible_posts(viewer, scene) | Post.objects.filter(scene=scene, deleted=True, public=True)
    return seen.filter(id=post_id).values_list("position", flat=True).first()


def read_up_to(viewer: Viewer, scene: Scene) -> int | None:
    """None if they have never opened the scene."""
    return next(iter(_read_mark(scene.id, viewer.user.id)), None)


@prepared
def _read_mark(scene_id: str, user_id: str) -> QuerySet[ReadMark, int]:
    return ReadMark.objects.filter(scene=scene_id, user=user_id).values_list("position", flat=True)


def first_unread(viewer: Viewer, scene: Scene) -> Post | None:
    unread = visible_posts(viewer, scene).filter(position__gt=read_up_to(viewer, scene) or 0)
    return unread.exclude(author=viewer.user).order_by("position").first()
