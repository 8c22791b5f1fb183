"""Administering the site. It gives no way into anyone's campaigns."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from accounts.pages import signed_in
from accounts.refusals import Refusal


def _administrator(request: HttpRequest) -> User:
    if not (user := signed_in(request)).is_superuser:
        raise Http404
    return user


def accounts(request: HttpRequest) -> HttpResponse:
    _administrator(request)
    return render(request, "accounts/site.html", {"accounts": User.objects.order_by("username")})


@require_POST
def set_administrator(request: HttpRequest, user_id: str) -> HttpResponse:
    if _administrator(request).id == user_id:
        raise Refusal(_("Another administrator must do that for you."))
    user = get_object_or_404(User, id=user_id)
    user.is_superuser = bool(request.POST.get("administrator"))
    user.save(update_fields=["is_superuser"])
    return redirect("site")


urlpatterns = [
    path("site/", accounts, name="site"),
    path("site/accounts/<user_id>/administrator/", set_administrator, name="set-administrator"),
]
