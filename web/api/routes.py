"""Declares API operations as plain functions, so that one line gives the route, its shapes and its schema."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, cast

from django.http import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from web.api.base import PAGE_SIZE, Sent, Shape

_CURSOR = OpenApiParameter("cursor", str, description="Where to go on from, as given in `next`.")

Function = TypeVar("Function", bound=Callable[..., object])


@dataclass(frozen=True)
class Page:
    """Part of a long list, and the cursor of the next part."""

    results: Sequence[object]
    cursor: str


class _AlwaysJson(DefaultContentNegotiation):
    """Ignores `Accept`, so that a caller who asks for a file's own type still gets errors as JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


@dataclass(frozen=True)
class Operation:
    """One method on one path: the function that does it, and its shapes as `Routes` describes them."""

    method: str
    route: str
    function: Callable[..., object]
    takes: type[Shape] | None
    asks: type[Shape] | None
    gives: type[Shape] | None
    lists: type[Shape] | None
    downloads: Sequence[str]
    status: int
    upload: bool
    writes_nothing: bool

    @property
    def partial(self) -> bool:
        """Whether any field of the body may be left out, in which case it gets no default either."""
        return self.method == "PATCH"

    def run(self, request: Request, ids: Mapping[str, str]) -> HttpResponseBase:
        """Validate what was sent, call the function, and shape what it returns."""
        validated = {}
        if self.takes:
            validated["sent"] = _validated(self.takes(data=request.data, partial=self.partial))
        if self.asks:
            validated["asked"] = _validated(self.asks(data=request.query_params.dict()))
        result = self.function(request, **ids, **validated)
        if isinstance(result, HttpResponseBase):
            return result
        if self.lists:
            page = result if isinstance(result, Page) else _page_of(request, cast(Sequence[object], result))
            return _listing(request, self.lists, page)
        if self.gives:
            return Response(self.gives(result).data, status=self.status)
        return Response(status=204)

    def handler(self) -> Callable[..., HttpResponseBase]:
        """Make the method of an `APIView` that runs this operation and carries its schema."""

        def handle(view: APIView, request: Request, **ids: str) -> HttpResponseBase:
            return self.run(request, ids)

        handle.__doc__ = self.function.__doc__
        handle.writes_nothing = self.writes_nothing  # type: ignore[attr-defined]
        parameters: list[type[Shape] | OpenApiParameter] = []
        if self.asks:
            parameters.append(self.asks)
        if self.lists:
            parameters.append(_CURSOR)
        describe = extend_schema(self.function.__name__, parameters, request=self.takes, responses=self._responses())
        return describe(handle)

    def _responses(self) -> Mapping[int, object] | Mapping[tuple[int, str], object]:
        if self.downloads:
            return {(self.status, media_type): OpenApiTypes.BINARY for media_type in self.downloads}
        if self.lists:
            return {self.status: _list_of(self.lists)}
        if self.gives:
            return {self.status: self.gives}
        return {204: None}


class Routes:
    """Collects a module's operations, as a decorator: `@api("GET scenes/<scene_id>/", gives=Scene)`.

    Each function gets the request and the path's ids, and a path is named after its first function.
    `takes` is the shape of the body, passed as `sent`, and `asks` that of the query string, passed as `asked`.
    A function returns what it `gives`; with `lists`, a list or a `Page`; with `downloads` (media types), a response.
    `writes_nothing` lets a read-only token use a POST.
    """

    def __init__(self) -> None:
        self.operations: list[Operation] = []

    def __call__(
        self,
        operation: str,
        *,
        takes: type[Shape] | None = None,
        asks: type[Shape] | None = None,
        gives: type[Shape] | None = None,
        lists: type[Shape] | None = None,
        downloads: Sequence[str] = (),
        status: int = 200,
        upload: bool = False,
        writes_nothing: bool = False,
    ) -> Callable[[Function], Function]:
        method, route = operation.split()

        def register(function: Function) -> Function:
            self.operations.append(
                Operation(
                    method,
                    route,
                    function,
                    takes=takes,
                    asks=asks,
                    gives=gives,
                    lists=lists,
                    downloads=downloads,
                    status=status,
                    upload=upload,
                    writes_nothing=writes_nothing,
                )
            )
            return function

        return register

    def patterns(self) -> list[URLPattern]:
        """Make one URL pattern for each path, for the module's `urlpatterns`."""
        by_route: dict[str, list[Operation]] = {}
        for operation in self.operations:
            by_route.setdefault(operation.route, []).append(operation)
        return [_pattern(route, operations) for route, operations in by_route.items()]


def _pattern(route: str, operations: Sequence[Operation]) -> URLPattern:
    members: dict[str, object] = {operation.method.lower(): operation.handler() for operation in operations}
    if any(operation.upload for operation in operations):
        members["parser_classes"] = [MultiPartParser]
    if any(operation.downloads for operation in operations):
        members["content_negotiation_class"] = _AlwaysJson
    view = cast(type[APIView], type("Operations", (APIView,), members))
    name = operations[0].function.__name__.replace("_", "-")
    return path(route.replace("<", "<slug:"), view.as_view(), name=name)


def _validated(shape: Shape) -> Sent:
    shape.is_valid(raise_exception=True)
    sent: Sent = shape.validated_data
    return sent


def _page_of(request: Request, items: Sequence[object]) -> Page:
    """Cut the page that the request asks for from a list that is short enough to have been read whole."""
    cursor = request.query_params.get("cursor", "")
    start = int(cursor) if cursor.isascii() and cursor.isdigit() and len(cursor) < 9 else 0
    end = start + PAGE_SIZE
    return Page(items[start:end], cursor=str(end) if end < len(items) else "")


def _listing(request: Request, shape: type[Shape], page: Page) -> Response:
    following = replace_query_param(request.build_absolute_uri(), "cursor", page.cursor) if page.cursor else None
    return Response({"results": shape(page.results, many=True).data, "next": following})


@cache
def _list_of(shape: type[Shape]) -> serializers.Serializer[Any]:
    """Describe a page of `shape` for the schema. It is cached so that each list is one component there."""
    fields: dict[str, serializers.Field[Any, Any, Any, Any]] = {
        "results": shape(many=True),
        "next": serializers.CharField(allow_null=True),
    }
    return inline_serializer(f"{shape.__name__}List", fields)
