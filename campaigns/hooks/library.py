"""Handouts, notes and bookmarks share one tab."""

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.extensions import fills, public_parts, public_routes
from accounts.models.notifications import Notification
from accounts.notifications import Notice, Reading, describes
from campaigns import extensions
from campaigns.access.handouts import shown_in_a_handout, visible_handouts
from campaigns.access.notebooks import has_notebook, own_bookmarks
from campaigns.access.viewers import Viewer
from campaigns.display.notices import member, place_of
from campaigns.display.posts import PostView
from campaigns.models.handouts import Handout
from campaigns.templatetags.play import is_on, tab_link

_SHELVES = ("handout", "new-handout", "edit-handout", "notes", "edit-note", "bookmarks")

extensions.picture_grounds.append(shown_in_a_handout)


@fills("campaign-tabs", 70)
def library_tab(request: HttpRequest, viewer: Viewer) -> str:
    url = reverse("handouts", args=[viewer.campaign.id])
    return tab_link(request, url, _("Library"), inside=is_on(request, _SHELVES))


@fills("post-actions", 10)
def bookmark_button(request: HttpRequest, viewer: Viewer, post: PostView) -> str:
    if not has_notebook(viewer):
        return ""
    marked = own_bookmarks(viewer).filter(post=post.id).exists()
    return render_to_string("catching_up/bookmark_button.html", {"post": post, "marked": marked}, request)


@describes("handout")
def handout_notice(reading: Reading, notification: Notification) -> Notice | None:
    handout = Handout.objects.filter(id=notification.subject).only("campaign", "title", "public").first()
    viewer = member(reading, handout.campaign_id) if handout else None
    if handout is None or viewer is None or not visible_handouts(viewer).filter(id=handout.id).exists():
        return None
    # Mail gets forwarded, so the title of one that is not for everyone stays out of it.
    said = _("The GM has shared a page with you")
    return Notice(said, handout.get_absolute_url(), place_of(viewer), handout.title if handout.public else "")


public_routes.update({"handouts", "handout"})
public_parts.add(library_tab)
