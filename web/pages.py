"""What most views need: pages and their fragments, forms, confirmations and links."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any
from urllib.parse import quote

from django.forms import BaseForm, Form
from django.forms.renderers import TemplatesSetting
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from web.refusals import shown_on


def page(
    request: HttpRequest, template: str, context: Mapping[str, object], status: int = 200, fragment: str = ""
) -> HttpResponse:
    """The whole page; or for htmx a partial: `fragment`, or the one in the context's `partials` named as its target."""
    if fragment and request.headers.get("HX-Request"):
        return render(request, f"{template}#{fragment}", context)
    if target := request.headers.get("HX-Target"):
        if target not in str(context.get("partials", "")).split():
            raise Http404
        return render(request, f"{template}#{target}", context)
    return render(request, template, context, status=status)


def go_back(request: HttpRequest) -> HttpResponse:
    url = request.headers.get("Referer", "")
    looping = request.method == "GET" and url == request.build_absolute_uri()
    if looping or not url_has_allowed_host_and_scheme(url, {request.get_host()}):
        url = "/"
    return HttpResponseClientRedirect(url) if request.headers.get("HX-Request") else redirect(url)


def posted(request: HttpRequest) -> Any:
    """What to bind a form to: nothing, unless it is being sent."""
    return request.POST if request.method == "POST" else None


def form_page(
    request: HttpRequest,
    form: BaseForm,
    act: Callable[[Any], Any],
    *,
    template: str = "form_page.html",
    **context: object,
) -> HttpResponse:
    """Show a form. Once it is valid, `act` gets its cleaned data and returns where to go next."""
    if form.is_valid():
        with shown_on(form) as data:
            return redirect(act(data))
    return render(request, template, {"form": form, **context}, status=400 if form.is_bound else 200)


def confirm_page(request: HttpRequest, act: Callable[[], object], **context: Any) -> HttpResponse:
    """Ask before something that cannot be undone. The context has `title`, `lead`, `button` and `back`."""
    return form_page(request, Form(posted(request)), lambda data: act(), danger=True, **context)


def whole_number(typed: object, default: int) -> int:
    """For a hidden field or a query string, where a bad value deserves no message of its own."""
    return int(typed) if isinstance(typed, str) and typed.isascii() and typed.isdigit() and len(typed) < 10 else default


def url_for(route: str, *ids: str) -> str:
    return _pattern(route, len(ids)).format(*(key if key.isalnum() else quote(key) for key in ids))


@cache
def _pattern(route: str, count: int) -> str:
    return reverse(route, args=["any-id"] * count).replace("any-id", "{}")


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
