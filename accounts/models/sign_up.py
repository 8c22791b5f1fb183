"""Whether the site is invite-only, and the links that let people in."""

import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models.ids import Identified


class SignUpPolicy(models.Model):
    """An administrator's choice of who may sign up. There is one row at most, and without it the settings decide."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    invite_only = models.BooleanField()


def link_token() -> str:
    return secrets.token_urlsafe(18)


class SignUpLink(Identified):
    """Lets one person into an invite-only site, without a campaign to join."""

    token = models.CharField(max_length=32, unique=True, default=link_token)
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("sign-up-link", args=[self.token])
