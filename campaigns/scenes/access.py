from campaigns.core.access.posts import visible_posts
from campaigns.core.access.scenes import visible_scenes
from campaigns.core.viewers import Viewer
from campaigns.models import Post, Scene
from campaigns.models.drafts import SavedDraft
from campaigns.posts.paging import END, PAGE_SIZE, posts_between, read_up_to
from campaigns.scenes.saved_drafts import SavedDrafts
from web.stored import load

# What a writer has seen of a scene with no posts.
NOTHING = "nothing"


def saved_drafts_of(viewer: Viewer, scene: Scene) -> SavedDrafts:
    drafts = SavedDraft.objects.filter(scene=scene, user=viewer.user) if viewer.can_play else SavedDraft.objects.none()
    return load(drafts.values_list("desk", flat=True).first() or {}, SavedDrafts)


def unsent_drafts(viewer: Viewer) -> list[tuple[Scene, SavedDrafts]]:
    if viewer.borrowed:
        return []
    saved = SavedDraft.objects.filter(user=viewer.user, scene__in=visible_scenes(viewer)).select_related("scene")
    desks = ((each.scene, load(each.desk, SavedDrafts)) for each in saved.order_by("id"))
    return [(scene, desk) for scene, desk in desks if desk.current and desk.current.has_text]


def last_seen(viewer: Viewer, scene: Scene, *, resuming: bool) -> str:
    """The post after which others count as arriving while the viewer writes. An id, as positions count secrets."""
    before = (read_up_to(viewer, scene) or 0) + 1 if resuming else END
    return next((post.id for post in posts_between(viewer, scene, 0, before, 1, backwards=True)), NOTHING)


def arrivals(viewer: Viewer, scene: Scene, seen: str) -> list[Post]:
    """Others' posts that the viewer can read, after the one `seen`, which may since have been moved or deleted."""
    if not seen:
        return []
    after = Post.objects.filter(scene__campaign=viewer.campaign, id=seen).values_list("position", flat=True).first()
    later = visible_posts(viewer, scene).filter(position__gt=after or 0).exclude(author=viewer.user)
    return list(later.select_related("author", "scene").order_by("position")[:PAGE_SIZE])
