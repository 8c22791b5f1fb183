"""Handouts, notes and bookmarks share one tab."""

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.extensions import fills, public_parts, public_routes
from campaigns import extensions
from campaigns.access.handouts import shown_in_a_handout
from campaigns.access.notebooks import has_notebook, own_bookmarks
from campaigns.access.viewers import Viewer
from campaigns.display.posts import PostView
from campaigns.templatetags.play import tab_link

extensions.picture_grounds.append(shown_in_a_handout)


@fills("campaign-tabs", 70)
def library_tab(request: HttpRequest, viewer: Viewer) -> str:
    url = reverse("handouts", args=[viewer.campaign.id])
    inside = request.resolver_match and request.resolver_match.url_name in ("handout", "notes", "bookmarks")
    return tab_link(url if inside else request.path, url, _("Library"))


@fills("post-actions", 10)
def bookmark_button(request: HttpRequest, viewer: Viewer, post: PostView) -> str:
    if not has_notebook(viewer):
        return ""
    marked = own_bookmarks(viewer).filter(post=post.id).exists()
    return render_to_string("catching_up/bookmark_button.html", {"post": post, "marked": marked}, request)


public_routes.update({"handouts", "handout"})
public_parts.add(library_tab)
