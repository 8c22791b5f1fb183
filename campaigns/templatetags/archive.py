"""The links by which players claim imported characters, as the GM sees them."""

from collections.abc import Mapping

from django import template
from django.http import HttpRequest

from campaigns.archive.claims import claims_in
from campaigns.core.viewers import Viewer

register = template.Library()


@register.inclusion_tag("archive/claims.html")
def claim_links(request: HttpRequest, viewer: Viewer) -> Mapping[str, object]:
    links = [(claim, request.build_absolute_uri(claim.get_absolute_url())) for claim in claims_in(viewer)]
    return {"viewer": viewer, "links": links}
