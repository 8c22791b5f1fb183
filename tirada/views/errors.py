"""Errors as pages, or under /api/v1/ as JSON."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.defaults import page_not_found
from rest_framework.exceptions import APIException, NotFound, ParseError


def unreadable(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _as_json(request, ParseError()) or _bare_page(request, 400)


def missing(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _as_json(request, NotFound()) or page_not_found(request, exception)


def fault(request: HttpRequest) -> HttpResponse:
    return _as_json(request, APIException()) or _bare_page(request, 500)


def _as_json(request: HttpRequest, error: APIException) -> HttpResponse | None:
    if not request.path.startswith("/api/v1/"):
        return None
    return JsonResponse({"detail": error.detail}, status=error.status_code)


def _bare_page(request: HttpRequest, status: int) -> HttpResponse:
    """Render an error page with no query, since the database may be the fault. The user is named only if fetched."""
    context = {"LANGUAGE_CODE": get_language(), "user": getattr(request, "_cached_user", None)}
    return HttpResponse(render_to_string(f"{status}.html", context), status=status)
