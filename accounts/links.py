"""For pages with a link on every row: Django's `reverse` works a route's pattern out afresh each time."""

from functools import cache
from urllib.parse import quote

from django.urls import reverse


def address(route: str, *ids: str) -> str:
    return _pattern(route, len(ids)).format(*(key if key.isalnum() else quote(key) for key in ids))


@cache
def _pattern(route: str, count: int) -> str:
    return reverse(route, args=["any-id"] * count).replace("any-id", "{}")
