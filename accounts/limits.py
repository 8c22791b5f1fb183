"""How often one user may post or roll. Signing in and signing up are limited by django-allauth."""

import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.refusals import Refusal

WINDOW = 60


@dataclass
class _Tally:
    counted: bool = False
    refused: bool = False


_tally: ContextVar[_Tally | None] = ContextVar("tally", default=None)


def count_write(user_id: str) -> None:
    """A request counts once, however many posts and rolls it makes. What runs outside a request is not limited."""
    tally = _tally.get()
    if tally is None or not settings.WRITES_PER_MINUTE:
        return
    if not tally.counted:
        key, tally.counted = f"writes:{user_id}:{int(time.time()) // WINDOW}", True
        # The count can be evicted between these two calls.
        with suppress(ValueError):
            tally.refused = not cache.add(key, 1, 2 * WINDOW) and cache.incr(key) > settings.WRITES_PER_MINUTE
    if tally.refused:
        raise Refusal(_("You are posting or rolling very fast. Wait a minute, and send it again."))


class WriteLimitMiddleware:
    """The refusal is shown like any other, so a form keeps its text. Only the status says more."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        token = _tally.set(tally := _Tally())
        try:
            response = self.get_response(request)
        finally:
            _tally.reset(token)
        if tally.refused and response.status_code == 400:
            response.status_code, response["Retry-After"] = 429, WINDOW
        return response
