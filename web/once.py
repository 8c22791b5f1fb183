"""A form sent twice, by a double click, a reload or the Back button, acts once.

`form_page` and `confirm_page` see to it. Any other view takes `@acts_once`, and its form `data-once`. Receipts are kept
in the cache, so an action needs no transaction around it. The composer has its own, stored with the post.
"""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from web.refusals import Refusal

P = ParamSpec("P")

RECEIPT_SECONDS = 7 * 24 * 60 * 60
# In case the process is killed while it acts.
AT_WORK_SECONDS = 5 * 60
# Nobody types these, and they change when the Back button fetches the form again.
_NOT_TYPED = ("csrfmiddlewaretoken", "version")


def once(request: HttpRequest, respond: Callable[[], HttpResponse]) -> HttpResponse:
    """Return what `respond` does, unless this form's last sending was the same and acted: then go where that went.

    A response shows that it acted by having a `Location`, as a redirect does.
    """
    if request.method != "POST" or not (form_id := _form_id(request)):
        return respond()
    key, entries = f"once:{_digest(request.user.pk, request.path, form_id)}", _entries_digest(request)
    at_work = f"{key}:{entries}"
    if not cache.add(at_work, value=True, timeout=AT_WORK_SECONDS):
        raise Refusal(_("You sent that twice, and the first is still on its way. Reload the page in a moment."))
    try:
        last_entries, location = cache.get(key, ("", ""))
        if last_entries == entries:
            said = _("That had already been sent, so it was not done again. To repeat it, open the form afresh.")
            messages.info(request, said)
            return redirect(location)
        response = respond()
        if "Location" in response:
            cache.set(key, (entries, response["Location"]), RECEIPT_SECONDS)
        return response
    finally:
        cache.delete(at_work)


def acts_once(
    view: Callable[Concatenate[HttpRequest, P], HttpResponse],
) -> Callable[Concatenate[HttpRequest, P], HttpResponse]:
    """Put a whole view under `once`."""

    @wraps(view)
    def guarded(request: HttpRequest, /, *arguments: P.args, **options: P.kwargs) -> HttpResponse:
        return once(request, lambda: view(request, *arguments, **options))

    return guarded


def _form_id(request: HttpRequest) -> str:
    """Tell one opening of a form from another: by the id from static/js/once.js, or else by the CSRF token.

    Django masks that token anew for each page. A script that sends the bare cookie instead has no id.
    """
    token = request.POST.get("csrfmiddlewaretoken", "")
    return request.POST.get("once") or (token if len(token) == CSRF_TOKEN_LENGTH else "")


def _entries_digest(request: HttpRequest) -> str:
    typed = sorted((name, values) for name, values in request.POST.lists() if name not in _NOT_TYPED and any(values))
    files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    return _digest(request.GET.urlencode(), typed, files)


def _digest(*parts: object) -> str:
    # Keyed, because a form may hold a password.
    return salted_hmac("web.once", ascii(parts), algorithm="sha256").hexdigest()
