from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.translation import gettext as _

from accounts.pages import form_page, posted, signed_in
from campaigns.actions import departing
from campaigns.forms.public import DepartureForm


def delete_account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST" and not ratelimit.consume(request, action="reauthenticate"):
        return render(request, "429.html", status=429)
    form = DepartureForm(user, posted(request))

    def delete(data: object) -> str:
        departing.delete_account(user, form.heirs())
        logout(request)
        messages.success(request, _("Your account has been deleted."))
        return "home"

    return form_page(
        request,
        form,
        delete,
        template="accounts/delete.html",
        lone=departing.lone_campaigns(user),
        title=_("Delete your account"),
        button=_("Delete my account for good"),
        danger=True,
        back=reverse("preferences"),
    )


urlpatterns = [path("preferences/delete/", delete_account, name="delete-account")]
