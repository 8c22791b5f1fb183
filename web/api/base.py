"""What every API route shares. Routes call the same access and actions as the pages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, inline_serializer
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import exception_handler

from web.refusals import Refusal

PAGE_SIZE = 100
CURSOR = OpenApiParameter("cursor", str, description="Where to go on from, as given in `next`.")


# The shape of a request or a reply. A docstring here would be inherited into the schema.
class Shape(serializers.Serializer[Any]):
    pass


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        error = exceptions.ValidationError({field or "non_field_errors": said for field, said in error.reasons.items()})
    elif isinstance(error, RecursionError):
        error = exceptions.ParseError()
    elif isinstance(error, Http404):
        # Django's own text names the model, which would tell forbidden from missing.
        error = exceptions.NotFound()
    return exception_handler(error, context)


@contextmanager
def renamed(**fields: str) -> Iterator[None]:
    """An action's refusal names the page's field. This gives the API's name for it."""
    try:
        yield
    except Refusal as refusal:
        refusal.reasons = {fields.get(field, field): said for field, said in refusal.reasons.items()}
        raise


def read(data: Any, shape: type[Shape], *, partial: bool = False) -> Any:
    sent = shape(data=data, partial=partial)
    sent.is_valid(raise_exception=True)
    return sent.validated_data


@cache
def list_of(shape: type[Shape]) -> Any:
    fields = {"results": shape(many=True), "next": serializers.CharField(allow_null=True)}
    return inline_serializer(f"{shape.__name__}List", fields)


def listing(request: Request, shape: type[Shape], results: Sequence[object], cursor: str = "") -> Response:
    following = replace_query_param(request.build_absolute_uri(), "cursor", cursor) if cursor else None
    return Response({"results": shape(results, many=True).data, "next": following})


def paged(request: Request, shape: type[Shape], items: Sequence[object]) -> Response:
    """A page of a list that is short enough to have been read whole."""
    cursor = request.query_params.get("cursor", "")
    start = int(cursor) if cursor.isascii() and cursor.isdigit() and len(cursor) < 9 else 0
    end = start + PAGE_SIZE
    return listing(request, shape, items[start:end], str(end) if end < len(items) else "")


def for_gm(is_gm: bool, source: object, *names: str) -> dict[str, object]:
    """Fields that only a GM's reply has at all."""
    return fields_of(source, *names) if is_gm else {}


def fields_of(source: object, *names: str) -> dict[str, object]:
    return {name: getattr(source, name) for name in names}
