"""Gives people their text back when the form that carried it could not be acted on."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import resolve_url
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import get_language

from web.refusals import Refusal

# A request does not say which of its fields were textareas. These always are, and any other is told by its value.
PROSE_FIELDS = frozenset({"body", "notes", "story", "description", "gm_notes", "pitch", "message"})
SHORTEST_PROSE = 30

_CAUSES = {403: "expired", 404: "gone", 500: "fault", 503: "fault", 507: "fault"}


class UnsentTextMiddleware:
    """Answers with the text of a form that met an ended sign-in, a stale CSRF token, a 404, a refusal or a fault.

    It must come last, to get a refusal before `RefusalMiddleware` does.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if request.method != "POST":
            return response
        if _asks_to_sign_in(response):
            return _give_back(request, "signed-out", status=403) or response
        if cause := _CAUSES.get(response.status_code):
            return _give_back(request, cause, status=response.status_code) or response
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Refusal):
            return _give_back(request, "refused", status=409, reason=str(exception))
        return None


def _asks_to_sign_in(response: HttpResponse) -> bool:
    return urlsplit(response.get("Location", "")).path == resolve_url(settings.LOGIN_URL)


def _give_back(request: HttpRequest, cause: str, status: int, reason: str = "") -> HttpResponse | None:
    """Build the page with the request's texts, or return None if it has none or its own page is still on screen.

    The page makes no query and holds only what was sent, so it is the same for the forbidden and the missing.
    """
    if request.headers.get("HX-Request") or request.path.startswith("/api/") or not (texts := _texts_in(request)):
        return None
    came_from = request.headers.get("Referer", "")
    context = {
        "LANGUAGE_CODE": get_language(),
        "user": getattr(request, "_cached_user", None),
        "cause": cause,
        "reason": reason,
        "texts": texts,
        "back": came_from if url_has_allowed_host_and_scheme(came_from, {request.get_host()}) else "",
    }
    response = HttpResponse(render_to_string("unsent/page.html", context), status=status)
    # Django logs an error once, and has done so for the response that this one replaces.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


def _texts_in(request: HttpRequest) -> list[str]:
    try:
        fields = request.POST.lists()
    except (SuspiciousOperation, MultiPartParserError, UnreadablePostError):
        return []
    return [value for name, values in fields for value in values if _is_prose(name, value.strip())]


def _is_prose(name: str, value: str) -> bool:
    if not value or "password" in name:
        return False
    return name in PROSE_FIELDS or "\n" in value or (" " in value and len(value) >= SHORTEST_PROSE)
