"""The preferences page, and the language switch."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import get_language_from_request, override
from django.utils.translation import gettext as _
from django.views.i18n import set_language

from accounts.users.access import signed_in
from accounts.users.forms import PreferencesForm
from web.pages import form_page, posted


def preferences(request: HttpRequest) -> HttpResponse:
    form = PreferencesForm(posted(request), instance=signed_in(request))

    def save(data: object) -> str:
        # In the language just chosen, which is that of the page that will show it.
        with override(form.save().language or get_language_from_request(request)):
            messages.success(request, _("Saved."))
        return "preferences"

    return form_page(request, form, save, template="users/preferences.html", title=_("Your account"))


urlpatterns = [
    path("preferences/", preferences, name="preferences"),
    path("language/", login_not_required(set_language), name="set-language"),
]
