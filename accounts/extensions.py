"""Named places in pages that higher apps, or other features, can add to: `{% place "name" subject %}`."""

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from django.http import HttpRequest

# Called with the request and the place's subjects; returns safe HTML.
Filler = TypeVar("Filler", bound=Callable[..., str])
fillers: defaultdict[str, list[tuple[int, Callable[..., Any]]]] = defaultdict(list)

# What someone gets who reads a public campaign from outside. Whatever is not named here is for members alone.
public_routes: set[str] = set()
public_parts: set[Callable[..., object]] = set()
# Further grounds on which someone may sign up at an invite-only site.
sign_up_grounds: list[Callable[["HttpRequest"], bool]] = []
# Called with the id of a user who has just been suspended, in the same transaction.
on_suspension: list[Callable[[str], None]] = []


def is_public_read(request: "HttpRequest") -> bool:
    route = request.resolver_match
    return request.method in ("GET", "HEAD") and route is not None and route.view_name in public_routes


def fills(place: str, order: int = 50) -> Callable[[Filler], Filler]:
    def register(filler: Filler) -> Filler:
        fillers[place].append((order, filler))
        fillers[place].sort(key=lambda entry: entry[0])
        return filler

    return register
