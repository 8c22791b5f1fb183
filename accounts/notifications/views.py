"""The list of notifications, the mail settings, and unsubscribing."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import csrf_exempt

from accounts.models.notifications import MailPreference
from accounts.notifications import mail
from accounts.notifications.actions import read_latest
from accounts.notifications.emails import is_unconfirmed
from accounts.users.access import signed_in
from web.pages import form_page, posted


class MailForm(forms.Form):
    mode = forms.ChoiceField(label=_("Email me"), choices=MailPreference.Mode.choices, widget=forms.RadioSelect)
    digest_hour = forms.TypedChoiceField(
        label=_("Time of the daily digest"),
        coerce=int,
        choices=[(hour, f"{hour:02}:00") for hour in range(24)],
        widget=forms.Select({"data-shown-when": "mode=digest"}),
    )
    new_posts = forms.BooleanField(
        label=_("Also tell me of new posts"),
        help_text=_("Once for each scene, until you have caught up with it."),
        required=False,
    )


def notifications(request: HttpRequest) -> HttpResponse:
    notices = read_latest(signed_in(request), with_lapsed=True)
    return render(request, "notifications/list.html", {"notices": notices})


def mail_settings(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    preference = mail.preference_of(user)
    form = MailForm(posted(request), initial={name: getattr(preference, name) for name in MailForm.base_fields})

    def save(data: Any) -> str:
        mail.set_mail_preference(user, **data)
        messages.success(request, _("Saved."))
        return "mail-settings"

    context = {"title": _("Notifications by email"), "unconfirmed": is_unconfirmed(user), "preference": preference}
    return form_page(request, form, save, template="notifications/settings.html", **context)


@login_not_required
@csrf_exempt
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Turn mail off, on a POST, which a mail program sends with no cookie (RFC 8058).

    A GET changes nothing, since scanners follow links.
    """
    preference = get_object_or_404(MailPreference, token=token)
    if request.method == "POST":
        mail.unsubscribe(preference)
    done = request.method == "POST" or preference.mode == MailPreference.Mode.OFF
    return render(request, "notifications/unsubscribe.html", {"done": done})


urlpatterns = [
    path("notifications/", notifications, name="notifications"),
    path("notifications/email/", mail_settings, name="mail-settings"),
    path("stop/<token>/", unsubscribe, name="unsubscribe"),
]
