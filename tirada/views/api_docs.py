"""The API's reference, set from its schema. It needs no script, so the security policy stays strict."""

from functools import cache

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import path
from django.utils.translation import get_language

from tirada.api.reference import sections


@cache
def _operations(language: str) -> str:
    """Render the list of operations, once for each language: it is long, and the same for every reader."""
    return render_to_string("tirada/api_operations.html", {"sections": sections()})


@login_not_required
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "tirada/api_reference.html", {"operations": _operations(get_language())})


urlpatterns = [path("api/", api_docs, name="api-docs")]
