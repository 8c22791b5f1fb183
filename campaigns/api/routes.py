"""Declares API operations as plain functions, so that one line gives the route, its shapes and its schema."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.http import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from campaigns.api.base import CURSOR, Shape, list_of, listing, paged, read

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Page:
    """Part of a long list, and the cursor of the next part."""

    results: Sequence[object]
    cursor: str


class Routes:
    """A function gets the request, the path's ids, and `sent` if it `takes` a shape. It returns what it `gives`.

    `lists` is for one that returns a list or a `Page`. A path is named after its first function.
    """

    def __init__(self) -> None:
        self._paths: dict[str, tuple[str, dict[str, Any]]] = {}

    def __call__(
        self,
        operation: str,
        *,
        takes: type[Shape] | None = None,
        gives: type[Shape] | None = None,
        lists: type[Shape] | None = None,
        status: int = 200,
        query: Sequence[str] = (),
        upload: bool = False,
    ) -> Callable[[Function], Function]:
        method, route = operation.split()

        def register(function: Function) -> Function:
            def handle(view: APIView, request: Request, **ids: str) -> HttpResponseBase:
                sent = {"sent": read(request, takes, partial=method == "PATCH")} if takes else {}
                result = function(request, **ids, **sent)
                if lists and isinstance(result, Page):
                    return listing(request, lists, result.results, result.cursor)
                if lists:
                    return paged(request, lists, result)
                return Response(gives(result).data, status) if gives else Response(status=204)

            handle.__doc__ = function.__doc__
            parameters = [*[CURSOR] * bool(lists), *(OpenApiParameter(name, str) for name in query)]
            responses = {200: list_of(lists)} if lists else {status: gives} if gives else {204: None}
            described = extend_schema(function.__name__, parameters, request=takes, responses=responses)
            members = self._paths.setdefault(route, (function.__name__.replace("_", "-"), {}))[1]
            members[method.lower()] = described(handle)
            if upload:
                members["parser_classes"] = [MultiPartParser]
            return function

        return register

    def patterns(self) -> list[URLPattern]:
        return [
            path(route.replace("<", "<slug:"), type("Operations", (APIView,), members).as_view(), name=name)  # type: ignore[attr-defined]
            for route, (name, members) in self._paths.items()
        ]
