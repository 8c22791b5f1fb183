"""Declares API operations as plain functions, so that one line gives the route, its shapes and its schema."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.http import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from web.api.base import CURSOR, Shape, list_of, listing, paged, read

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Page:
    """Part of a long list, and the cursor of the next part."""

    results: Sequence[object]
    cursor: str


class _AlwaysJson(DefaultContentNegotiation):
    """A caller may ask for a file's own type, and still gets errors as JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class Routes:
    """A path is named after its first function, which like the rest gets the request and the path's ids.

    `takes` is the shape of the body, passed as `sent`, and `asks` that of the query string, passed as `asked`.
    A function returns what it `gives`; with `lists`, a list or a `Page`; with `downloads` (media types), a response.
    `writes_nothing` lets a read-only token use a POST.
    """

    def __init__(self) -> None:
        self._paths: dict[str, tuple[str, dict[str, Any]]] = {}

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
            def handle(view: APIView, request: Request, **arguments: Any) -> HttpResponseBase:
                if takes:
                    arguments["sent"] = read(request.data, takes, partial=method == "PATCH")
                if asks:
                    arguments["asked"] = read(request.query_params.dict(), asks)
                result = function(request, **arguments)
                if isinstance(result, HttpResponseBase):
                    return result
                if lists and isinstance(result, Page):
                    return listing(request, lists, result.results, result.cursor)
                if lists:
                    return paged(request, lists, result)
                return Response(gives(result).data, status) if gives else Response(status=204)

            handle.__doc__ = function.__doc__
            handle.writes_nothing = writes_nothing  # type: ignore[attr-defined]
            parameters: list[Any] = [*([asks] if asks else []), *([CURSOR] if lists else [])]
            responses = _responses(list_of(lists) if lists else gives, downloads, status)
            described = extend_schema(function.__name__, parameters, request=takes, responses=responses)
            members = self._paths.setdefault(route, (function.__name__.replace("_", "-"), {}))[1]
            members[method.lower()] = described(handle)
            if upload:
                members["parser_classes"] = [MultiPartParser]
            if downloads:
                members["content_negotiation_class"] = _AlwaysJson
            return function

        return register

    def patterns(self) -> list[URLPattern]:
        return [
            path(route.replace("<", "<slug:"), type("Operations", (APIView,), members).as_view(), name=name)  # type: ignore[attr-defined]
            for route, (name, members) in self._paths.items()
        ]


def _responses(shape: Any, downloads: Sequence[str], status: int) -> dict[Any, Any]:
    if downloads:
        return {(status, media_type): OpenApiTypes.BINARY for media_type in downloads}
    return {status: shape} if shape else {204: None}
