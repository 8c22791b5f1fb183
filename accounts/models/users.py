"""The user model."""

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models.ids import Identified


class User(Identified, AbstractUser):
    """An account. A blank preference follows the browser, and `is_superuser` marks the site's administrators."""

    language = models.CharField(_("Language"), max_length=2, blank=True, choices=settings.LANGUAGES)
    time_zone = models.CharField(_("Time zone"), max_length=64, blank=True)
    theme = models.CharField(_("Theme"), max_length=5, blank=True, choices=[("light", _("Light")), ("dark", _("Dark"))])
