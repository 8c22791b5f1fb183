"""Errors as pages, or under /api/v1/ as JSON.

None of them may query. Django calls them on threads whose connections never go back to the pool, and the database may
be the fault.
"""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException, NotFound, ParseError

from web.disk import is_disk_full


def unreadable(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 400, ParseError.default_detail)


def missing(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 404, NotFound.default_detail)


def fault(request: HttpRequest) -> HttpResponse:
    if is_disk_full(sys.exception()):
        return _answer(request, 507, _("The site has run out of space"))
    return _answer(request, 500, APIException.default_detail)


def _answer(request: HttpRequest, status: int, detail: object) -> HttpResponse:
    """Give the API its `detail`, and anyone else the status's page, which names the user only if already fetched."""
    if request.path.startswith("/api/v1/"):
        return JsonResponse({"detail": str(detail)}, status=status)
    context = {
        "LANGUAGE_CODE": get_language(),
        "user": getattr(request, "_cached_user", None),
        "route": request.resolver_match and request.resolver_match.url_name,
    }
    return HttpResponse(render_to_string(f"{status}.html", context), status=status)
