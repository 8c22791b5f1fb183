"""A post's bookmark button."""

from collections.abc import Mapping

from django import template

from campaigns.core.viewers import Viewer
from campaigns.library.access import has_notebook, own_bookmarks
from campaigns.posts.display.posts import PostView

register = template.Library()


@register.inclusion_tag("library/bookmark_button.html")
def bookmark_button(viewer: Viewer, post: PostView) -> Mapping[str, object]:
    if not has_notebook(viewer):
        return {}
    return {"post": post, "marked": own_bookmarks(viewer).filter(post=post.id).exists()}
