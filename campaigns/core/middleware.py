"""Answering a request whose campaign is deleted while it is being served."""

from collections.abc import Callable
from contextlib import suppress

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, IntegrityError
from django.http import Http404, HttpRequest, HttpResponse

from campaigns.core.locking import lock
from campaigns.core.viewers import OPENED_CAMPAIGN
from campaigns.models import Campaign
from web.refusals import Refusal

# How code fails when a row that it has just seen is no longer there.
_ROW_GONE = (ObjectDoesNotExist, LookupError, IntegrityError)


class DeletedMeanwhileMiddleware:
    """Reads take no lock, so a deletion can come between any two of a request's queries."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        """Answer 404 if the request's campaign has gone. Otherwise a read that missed a row gets a second try."""
        if isinstance(exception, Http404 | Refusal):
            return None
        if campaign_id := request.META.get(OPENED_CAMPAIGN):
            # The lock waits for a deletion that is under way, and then raises the 404.
            with suppress(DatabaseError):
                lock(Campaign(id=campaign_id))
        if request.method == "GET" and isinstance(exception, _ROW_GONE) and (route := request.resolver_match):
            response: HttpResponse = route.func(request, *route.args, **route.kwargs)
            return response
        return None
