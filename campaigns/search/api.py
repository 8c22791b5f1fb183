"""Searching a campaign's posts."""

from rest_framework import serializers as s
from rest_framework.request import Request

from campaigns.core.viewers import campaign_viewer
from campaigns.search.display import results_page
from campaigns.search.forms import SearchForm
from web.api.base import Sent, Shape, fields_of
from web.api.routes import Page, Routes

api = Routes()


class SearchQuery(Shape):
    q = s.CharField(
        required=False,
        allow_blank=True,
        help_text="Words that must all be there. Quotation marks make an exact phrase.",
    )
    speaker = s.CharField(required=False, allow_blank=True, help_text="A persona's id, `narrator` or `self`.")
    scene = s.CharField(required=False, allow_blank=True, help_text="A scene's id.")


class SearchResult(Shape):
    id = s.CharField(help_text="The post's id.")
    scene = s.CharField()
    speaker = s.CharField(help_text="The speaker's name.")
    snippet = s.CharField(help_text="HTML: escaped text, with `<mark>` around each match.")
    secret = s.BooleanField()
    created_at = s.DateTimeField()


@api("GET campaigns/<campaign_id>/search/", asks=SearchQuery, lists=SearchResult)
def search(request: Request, campaign_id: str, asked: Sent) -> Page:
    """Posts that hold the words where the caller can read them, newest first."""
    viewer = campaign_viewer(request, campaign_id)
    form = SearchForm(viewer, asked)
    form.require_valid()
    if not form.asks_something:
        return Page([], cursor="")
    found, older = results_page(viewer, form.posts(), form.terms, request.query_params.get("cursor", ""))
    results = [
        fields_of(each, "snippet", "secret", "created_at")
        | {"id": each.post_id, "scene": each.scene.id, "speaker": each.speaker.name}
        for each in found
    ]
    return Page(results, older)


urlpatterns = api.patterns()
