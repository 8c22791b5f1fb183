"""A writer's own drafts, and the posts that arrive while they write."""

from django.db.models import QuerySet

from campaigns.core.access.posts import visible_posts
from campaigns.core.access.reading import progress_of
from campaigns.core.access.scenes import visible_scenes
from campaigns.core.viewers import Viewer
from campaigns.models import Post, Scene
from campaigns.models.drafts import SavedDraft
from campaigns.posts.paging import END, PAGE_SIZE, posts_between
from campaigns.scenes.saved_drafts import SavedDrafts, Version
from web.stored import load

# What a writer has seen of a scene with no posts.
NOTHING = "nothing"


def saved_drafts_of(viewer: Viewer, scene: Scene) -> SavedDrafts:
    drafts = SavedDraft.objects.filter(scene=scene, user=viewer.user) if viewer.can_play else SavedDraft.objects.none()
    return load(drafts.values_list("desk", flat=True).first() or {}, SavedDrafts)


def unsent_drafts(viewer: Viewer) -> list[tuple[Scene, SavedDrafts]]:
    """The viewer's drafts that have text, in the scenes that they read. A GM viewing as a player gets none."""
    if viewer.borrowed:
        return []
    saved = SavedDraft.objects.filter(user=viewer.user, scene__in=visible_scenes(viewer)).select_related("scene")
    by_scene = [(row.scene, load(row.desk, SavedDrafts)) for row in saved.order_by("id")]
    return [(scene, drafts) for scene, drafts in by_scene if drafts.current and drafts.current.has_text]


def stranded_drafts(viewer: Viewer) -> list[Version]:
    """The viewer's drafts in scenes that they no longer read. The scene is not given, as it may have changed since."""
    if viewer.borrowed:
        return []
    saved = SavedDraft.objects.filter(user=viewer.user, scene__campaign=viewer.campaign)
    rows = saved.exclude(scene__in=visible_scenes(viewer)).order_by("id")
    versions = (load(row.desk, SavedDrafts).current for row in rows)
    return [version for version in versions if version and version.has_text]


def last_seen(viewer: Viewer, scene: Scene, *, resuming: bool) -> str:
    """The id of the last post that a writer has seen: their read mark if `resuming` a draft, or else the latest.

    It is an id because a position would give away how many hidden posts there are.
    """
    before = progress_of(viewer.user.id, scene.id).position + 1 if resuming else END
    latest = posts_between(viewer, scene, after=0, before=before, limit=1, backwards=True)
    return latest[0].id if latest else NOTHING


def posts_since(viewer: Viewer, scene: Scene, seen: str) -> list[Post]:
    """Others' posts that the viewer can read, after the one `seen`, which may since have been moved or deleted."""
    if not seen:
        return []
    later = _posts_after(viewer, scene, seen).exclude(author=viewer.user)
    return list(later.select_related("author", "scene").order_by("position")[:PAGE_SIZE])


def own_post_since(viewer: Viewer, scene: Scene, seen: str, version: Version) -> bool:
    """Whether the viewer has posted this version's very text after the post `seen`."""
    same = {"author": viewer.user, "body": version.body.strip(), "notes": version.notes.strip()}
    return bool(seen) and _posts_after(viewer, scene, seen).filter(**same).exists()


def _posts_after(viewer: Viewer, scene: Scene, seen: str) -> QuerySet[Post]:
    after = Post.objects.filter(scene__campaign=viewer.campaign, id=seen).values_list("position", flat=True).first()
    return visible_posts(viewer, scene).filter(position__gt=after or 0)
