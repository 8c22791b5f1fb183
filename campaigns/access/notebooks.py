"""Private notes and bookmarks, which only their owner reads."""

from django.db.models import QuerySet
from django.http import Http404

from campaigns.access.posts import visible_posts
from campaigns.access.viewers import Viewer
from campaigns.models import Role
from campaigns.models.notebooks import Bookmark, PrivateNote


def has_notebook(viewer: Viewer) -> bool:
    """Members do; someone reading from outside does not, nor a GM who is viewing as a player."""
    return viewer.role in Role.values and not viewer.borrowed


def require_notebook(viewer: Viewer) -> None:
    if not has_notebook(viewer):
        raise Http404


def own_notes(viewer: Viewer) -> QuerySet[PrivateNote]:
    require_notebook(viewer)
    return PrivateNote.objects.filter(campaign=viewer.campaign, user=viewer.user).order_by("-updated_at")


def own_bookmarks(viewer: Viewer) -> QuerySet[Bookmark]:
    """A bookmark is no key: it is gone for as long as its post cannot be read."""
    require_notebook(viewer)
    marks = Bookmark.objects.filter(user=viewer.user)
    readable = visible_posts(viewer).filter(id__in=marks.values("post"))
    return marks.filter(post__in=readable).select_related("post__scene", "post__author").order_by("-post__position")
