from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from campaigns.access.viewers import campaign_viewer
from campaigns.api.base import CURSOR, Shape, fields_of, list_of, listing
from campaigns.display.search import results_page
from campaigns.forms.filters import SearchForm

PARAMETERS = [
    OpenApiParameter("q", str, description="Words that must all be there. Quotation marks make an exact phrase."),
    OpenApiParameter("speaker", str, description="A persona's id, `narrator` or `self`."),
    OpenApiParameter("scene", str, description="A scene's id."),
    CURSOR,
]


class SearchResult(Shape):
    id = s.CharField(help_text="The post's id.")
    scene = s.CharField()
    speaker = s.CharField(help_text="The speaker's name.")
    snippet = s.CharField(help_text="HTML: escaped text, with `<mark>` around each match.")
    secret = s.BooleanField()
    created_at = s.DateTimeField()


class Search(APIView):
    @extend_schema(parameters=PARAMETERS, responses=list_of(SearchResult))
    def get(self, request: Request, campaign_id: str) -> Response:
        """Posts that hold the words where the caller can read them, newest first."""
        viewer = campaign_viewer(request, campaign_id)
        form = SearchForm(viewer, request.query_params)
        form.require_valid()
        if not form.asks_something:
            return listing(request, SearchResult, [])
        found, older = results_page(viewer, form.posts(), form.terms, request.query_params.get("cursor", ""))
        results = [
            fields_of(each, "snippet", "secret", "created_at")
            | {"id": each.post_id, "scene": each.scene.id, "speaker": each.speaker.name}
            for each in found
        ]
        return listing(request, SearchResult, results, older)


urlpatterns = [path("campaigns/<slug:campaign_id>/search/", Search.as_view(), name="search")]
