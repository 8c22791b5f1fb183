"""The small pages that ask for something, do it, and go back to the house, plan or aftermath that they came from."""

from collections.abc import Callable
from typing import Any

from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse

from campaigns.core.viewers import Viewer
from web.pages import form_page, posted

# Lays a form's numbers side by side.
GRID = "warfare/grid_form.html"


def ask(
    request: HttpRequest,
    viewer: Viewer,
    form: BaseForm,
    act: Callable[[Any], object],
    back: str,
    *,
    onward: str = "",
    **context: Any,
) -> HttpResponse:
    """`onward` is where to go instead, if `act` does away with the page at `back`."""

    def act_and_leave(data: Any) -> str:
        act(data)
        return onward or back

    return form_page(request, form, act_and_leave, viewer=viewer, back=back, **context)


def confirm(request: HttpRequest, viewer: Viewer, act: Callable[[], object], back: str, **context: Any) -> HttpResponse:
    return ask(request, viewer, Form(posted(request)), lambda data: act(), back, danger=True, **context)
