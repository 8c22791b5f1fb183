"""What most views need: pages and their fragments, forms, confirmations and links."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Protocol
from urllib.parse import quote

from django.forms import BaseForm, Form
from django.forms.renderers import TemplatesSetting
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from web.once import once
from web.refusals import CleanedData, shown_on


class HasPage(Protocol):
    def get_absolute_url(self) -> str: ...


# Where to go next: a URL, a route's name, or a model that has a page of its own.
Destination = str | HasPage


def page(
    request: HttpRequest, template: str, context: Mapping[str, object], status: int = 200, fragment: str = ""
) -> HttpResponse:
    """Render the whole page, or for htmx one partial of it.

    The partial is `fragment`, or else the request's target, which must be named in the context's `partials`.
    """
    if fragment and request.headers.get("HX-Request"):
        return render(request, f"{template}#{fragment}", context)
    if target := request.headers.get("HX-Target"):
        if target not in str(context.get("partials", "")).split():
            raise Http404
        return render(request, f"{template}#{target}", context)
    return render(request, template, context, status=status)


def go_back(request: HttpRequest) -> HttpResponse:
    """Redirect to the page that the request came from, or to the home page if that is unsafe or would loop."""
    url = request.headers.get("Referer", "")
    looping = request.method == "GET" and url == request.build_absolute_uri()
    if looping or not url_has_allowed_host_and_scheme(url, {request.get_host()}):
        url = "/"
    return HttpResponseClientRedirect(url) if request.headers.get("HX-Request") else redirect(url)


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to, which is None unless the form is being sent."""
    return request.POST if request.method == "POST" else None


def form_page(
    request: HttpRequest,
    form: BaseForm,
    act: Callable[[CleanedData], Destination],
    *,
    template: str = "form_page.html",
    **context: object,
) -> HttpResponse:
    """Show a form. Once it is valid, `act` gets its cleaned data and returns where to go next.

    The same form sent again does not act again.
    """

    def respond() -> HttpResponse:
        if form.is_valid():
            with shown_on(form) as data:
                return redirect(act(data))
        return render(request, template, {"form": form, **context}, status=400 if form.is_bound else 200)

    return once(request, respond)


def confirm_page(
    request: HttpRequest, act: Callable[[], Destination], *, template: str = "form_page.html", **context: object
) -> HttpResponse:
    """Ask before something that cannot be undone. The context has `title`, `lead`, `button` and `back`."""
    return form_page(request, Form(posted(request)), lambda data: act(), template=template, danger=True, **context)


def whole_number(typed: object, default: int) -> int:
    """Read a number from a hidden field or a query string, where a bad value deserves no message of its own."""
    if isinstance(typed, str) and typed.isascii() and typed.isdigit() and len(typed) < 10:
        return int(typed)
    return default


def url_for(route: str, *ids: str) -> str:
    """Return a route's URL as `reverse` does, but quickly enough for a page of many links."""
    return _pattern(route, len(ids)).format(*(key if key.isalnum() else quote(key) for key in ids))


@cache
def _pattern(route: str, count: int) -> str:
    return reverse(route, args=["any-id"] * count).replace("any-id", "{}")


class Renderer(TemplatesSetting):
    """Draws every form and field with the site's own templates."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
