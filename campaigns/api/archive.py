from functools import partial
from typing import Any

from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.pages import signed_in
from campaigns.access.viewers import campaign_viewer
from campaigns.api.base import Shape, read
from campaigns.archive.exporting import write_export
from campaigns.archive.importing import Import
from campaigns.book.bindings import BINDINGS
from campaigns.book.xhtml import Options
from campaigns.downloads import download, file_name


class BookOptions(Shape):
    binding = s.ChoiceField(list(BINDINGS), default="epub")
    notes = s.BooleanField(default=False)
    dice = s.BooleanField(default=True)


class ExportedFile(Shape):
    file = s.FileField()


class ImportedCampaign(Shape):
    id = s.CharField()


class Download(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A caller may ask for the file's own type, and still gets errors as JSON."""
        return super().perform_content_negotiation(request, force=True)


class Export(Download):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, campaign_id: str) -> HttpResponseBase:
        """A zip of what the caller may see. A GM's can be imported."""
        viewer = campaign_viewer(request, campaign_id)
        name = file_name(viewer.campaign.name, "zip")
        return download(request._request, partial(write_export, viewer), name, "application/zip")


class Book(Download):
    @extend_schema(
        parameters=[BookOptions],
        responses={(200, "application/epub+zip"): OpenApiTypes.BINARY, (200, "text/html"): OpenApiTypes.STR},
    )
    def get(self, request: Request, campaign_id: str) -> HttpResponseBase:
        """The story as the caller knows it."""
        viewer, asked = campaign_viewer(request, campaign_id), BookOptions(data=request.query_params.dict())
        asked.is_valid(raise_exception=True)
        binding = asked.validated_data.pop("binding")
        write, content_type = BINDINGS[binding]
        name = file_name(viewer.campaign.name, binding)
        return download(request._request, partial(write, viewer, Options(**asked.validated_data)), name, content_type)


class Imports(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ExportedFile, responses={201: ImportedCampaign})
    def post(self, request: Request) -> Response:
        """Make a new campaign from a GM's export. The caller is its GM."""
        return Response({"id": Import(signed_in(request), read(request, ExportedFile)["file"]).run().id}, status=201)


urlpatterns = [
    path("campaigns/<slug:campaign_id>/export/", Export.as_view(), name="export"),
    path("campaigns/<slug:campaign_id>/book/", Book.as_view(), name="book"),
    path("imports/", Imports.as_view(), name="imports"),
]
