"""Where the pages lead to the book, the export and the import."""

from collections.abc import Sequence

from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.extensions import fills, sign_up_grounds
from campaigns.access.claims import claims_in, open_claims
from campaigns.access.viewers import Viewer
from campaigns.actions.members import INVITED_BY


@fills("campaign", 90)
def downloads_link(request: HttpRequest, viewer: Viewer) -> str:
    return render_to_string("archive/links.html#downloads", {"viewer": viewer})


@fills("home-end")
def import_link(request: HttpRequest, viewers: Sequence[Viewer]) -> str:
    return render_to_string("archive/links.html#import")


@fills("people", 5)
def claim_links(request: HttpRequest, viewer: Viewer) -> str:
    if not viewer.is_gm:
        return ""
    links = [(claim, request.build_absolute_uri(claim.get_absolute_url())) for claim in claims_in(viewer)]
    return render_to_string("archive/claims.html", {"viewer": viewer, "links": links}, request)


def holds_claim(request: HttpRequest) -> bool:
    return open_claims().filter(token=request.session.get(INVITED_BY, "")).exists()


sign_up_grounds.append(holds_claim)
