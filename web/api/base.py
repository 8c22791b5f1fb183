"""What every API route shares. Routes call the same access and actions as the pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from web.refusals import Refusal

PAGE_SIZE = 100

# What an operation returns where no model or view class fits: the values that its Shape reads, by name.
Reply = dict[str, object]
# A body or a query string that its Shape has validated. A body that an action takes whole, as `**sent`, gets a
# TypedDict instead, so that mypy checks each of its keys against the action's parameters.
Sent = dict[str, Any]


# The shape of a request or a reply. A docstring here would be inherited into the schema.
class Shape(serializers.Serializer[Any]):
    pass


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Turn an exception into the API's error reply. None leaves it to be handled as a fault."""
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
    """Rename the fields of a refusal, from the page's name (the keyword) to the API's (its value)."""
    try:
        yield
    except Refusal as refusal:
        refusal.reasons = {fields.get(field, field): said for field, said in refusal.reasons.items()}
        raise


def fields_of(source: object, *names: str) -> Reply:
    """Copy the named attributes of anything into a reply."""
    return {name: getattr(source, name) for name in names}


def for_gm(is_gm: bool, source: object, *names: str) -> Reply:
    """Copy the named attributes for a GM. Anyone else's reply does not have them at all."""
    return fields_of(source, *names) if is_gm else {}
