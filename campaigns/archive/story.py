"""A whole campaign's posts as one reader gets them on its pages."""

from collections.abc import Iterator

from campaigns.access.posts import visible_posts
from campaigns.access.scenes import visible_scenes
from campaigns.access.viewers import Viewer
from campaigns.archive.batches import BATCH, batches
from campaigns.archive.names import imported_names
from campaigns.display.posts import PostView, Speaker, present
from campaigns.models import Post, Scene, Voice


def scenes_in_order(viewer: Viewer) -> list[Scene]:
    """The GM's order, whatever is pinned or closed today."""
    return list(visible_scenes(viewer).order_by("order", "created_at"))


def posts_as_read(viewer: Viewer, scene: Scene) -> Iterator[PostView]:
    posts = visible_posts(viewer, scene).select_related("author").defer("body", "notes").order_by("position")
    for batch in batches(posts.iterator(BATCH)):
        for post in batch:
            post.scene = scene
        # The whole of a book or an export may be imported, so its names go unmarked.
        authors = imported_names(Post, "author", batch)
        for view in present(viewer, batch):
            view.author = authors.get(view.id, view.author)
            if view.voice == Voice.SELF:
                view.speaker = Speaker(view.author)
            yield view
