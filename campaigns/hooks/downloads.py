"""Where the pages lead to the book, the export and the import."""

from collections.abc import Sequence

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import gettext as _

from accounts.extensions import fills, sign_up_grounds
from campaigns import extensions
from campaigns.access.viewers import Viewer
from campaigns.actions.claims import open_claims
from campaigns.actions.members import INVITED_BY
from campaigns.archive.names import imported_names
from campaigns.models import Post


@fills("campaign", 90)
def downloads_link(request: HttpRequest, viewer: Viewer) -> str:
    return render_to_string("archive/links.html#downloads", {"viewer": viewer})


@fills("home-end")
def import_link(request: HttpRequest, viewers: Sequence[Viewer]) -> str:
    return render_to_string("archive/links.html#import")


@fills("people", 10)
def claim_links(request: HttpRequest, viewer: Viewer) -> str:
    if not viewer.is_gm:
        return ""
    claims = open_claims().filter(persona__campaign=viewer.campaign).order_by("persona__created_at")
    links = [(claim, request.build_absolute_uri(claim.get_absolute_url())) for claim in claims]
    return render_to_string("archive/claims.html", {"viewer": viewer, "links": links}, request)


def imported_bylines(viewer: Viewer, posts: Sequence[Post]) -> dict[str, str]:
    """It makes no query unless a post has no account for an author."""
    said = _("Imported. Written by %(name)s.")
    names = imported_names(Post, "author", posts)
    return {pk: format_html('<p class="byline">{}</p>', said % {"name": name}) for pk, name in names.items()}


def holds_claim(request: HttpRequest) -> bool:
    return open_claims().filter(token=request.session.get(INVITED_BY, "")).exists()


sign_up_grounds.append(holds_claim)
extensions.post_footers[""] = imported_bylines
