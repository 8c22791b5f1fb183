"""The OpenAPI document, and the route that serves it."""

from functools import cache
from typing import Any

from django.urls import path
from django.utils import translation
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

# Any object in an OpenAPI document, the whole document included.
Node = dict[str, Any]

_REFUSALS = {
    "400": "Bad input: reasons by field, or under `non_field_errors`.",
    "401": "Not signed in.",
    "403": "A read-only token, or a cookie without its CSRF token.",
    "404": "It does not exist, or the caller may not see or do it.",
    "429": "Too many requests; see Retry-After.",
}


def add_refusals(result: Node, **context: object) -> Node:
    """Add to every operation the few ways in which any of them can be refused."""
    content = {"application/json": {"schema": {"type": "object", "additionalProperties": {}}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, description in _REFUSALS.items():
                operation["responses"].setdefault(status, {"description": description, "content": content})
    return result


@cache
def schema_document() -> Node:
    """Generate the OpenAPI document, in English whatever the reader's language."""
    with translation.override("en"):
        document: Node = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return document


class Schema(APIView):
    permission_classes = [AllowAny]

    @extend_schema(operation_id="schema", responses={200: {"type": "object", "additionalProperties": {}}})
    def get(self, request: Request) -> Response:
        """This document, as OpenAPI 3."""
        return Response(schema_document())


urlpatterns = [path("schema/", Schema.as_view(), name="schema")]
