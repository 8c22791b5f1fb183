"""API tokens."""

import hashlib
import secrets

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.ids import Identified
from accounts.models.users import User


class ApiToken(Identified):
    """A token with which a program acts as a user.

    Only a hash is kept, and a fast one is enough for a long random token.
    """

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("What it is for"), max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(_("Read-only"), default=False)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode()).hexdigest()

    @classmethod
    def issue(cls, user: User, name: str, read_only: bool = False) -> str:
        """Make a token and return its text, which cannot be recovered later."""
        token = f"tirada_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, name=name, read_only=read_only, digest=cls.digest_of(token))
        return token
