"""The form that asks for a link to reset a password."""

from typing import Any

from allauth.account import forms
from allauth.account.models import EmailAddress
from allauth.core.exceptions import ImmediateHttpResponse
from django.http import HttpRequest
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.sign_up.adapter import MailNotSent


class ResetPasswordForm(forms.ResetPasswordForm):  # type: ignore[misc]
    users: list[User]

    def clean_email(self) -> str:
        """Leave out accounts that have not confirmed the address, which may be a stranger's."""
        email: str = super().clean_email()
        unconfirmed = set(
            EmailAddress.objects.filter(email=email.lower(), verified=False).values_list("user", flat=True)
        )
        self.users = [user for user in self.users if user.id not in unconfirmed]
        return email

    def save(self, request: HttpRequest, **options: Any) -> str:
        try:
            return str(super().save(request, **options))
        except MailNotSent as error:
            self.add_error(
                None, _("The email could not be sent. Try again later, or ask whoever administers the site.")
            )
            page = render(request, "account/password_reset.html", {"form": self}, status=503)
            raise ImmediateHttpResponse(page) from error
