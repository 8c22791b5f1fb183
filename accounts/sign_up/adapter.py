"""Fits django-allauth to the site: who may sign up, and what its messages say."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from accounts.models import User
from accounts.sign_up import actions

# Django and django-allauth say these in formal Spanish. Listed here, they get the site's own from locale/es/.
RETRANSLATED = (
    gettext_noop("You must type the same password each time."),
    gettext_noop("Your primary email address must be verified."),
    gettext_noop("You have confirmed %(email)s."),
    gettext_noop("Confirmation email sent to %(email)s."),
    gettext_noop("Enter a valid email address."),
    gettext_noop("Enter a valid username. This value may contain only letters, numbers, and @/./+/-/_ characters."),
    gettext_noop("Enter a valid date."),
    gettext_noop("Enter a whole number."),
    gettext_noop("Ensure this value is less than or equal to %(limit_value)s."),
    gettext_noop("Ensure this value is greater than or equal to %(limit_value)s."),
)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _("That name and password do not go together."),
        "email_password_mismatch": _("That name and password do not go together."),
        "enter_current_password": _("That is not your password."),
        "username_taken": _("Someone already has that name."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return actions.may_sign_up(request)

    @transaction.atomic
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        """Make the account, spending its invitation. The site's first account administers it."""
        actions.admit(request)
        user.is_superuser = not User.objects.exists()
        super().save_user(request, user, form, commit)
        return user

    def clean_password(self, password: str, user: User | None = None) -> str:
        try:
            return str(super().clean_password(password, user))
        except ValidationError as error:
            short = any(each.code == "password_too_short" for each in error.error_list)
            said = _("That password is too short.") if short else _("That password is too easy to guess.")
            raise ValidationError(said) from error

    def add_message(self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any) -> None:
        # The page itself shows who is signed in.
        if not (message_template or "").endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, message_template, *args, **kw)
