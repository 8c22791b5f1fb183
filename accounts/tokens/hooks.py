"""Revokes a user's tokens when their password changes."""

from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User


@receiver(post_save, sender=User)
def revoke_with_the_password(instance: User, created: bool, **signal: object) -> None:
    """Delete the user's tokens on a change of password, since whoever knew the old one could have made some.

    Django keeps a new password in `_password` until it is saved, whether a page, a link or a command set it.
    """
    if not created and getattr(instance, "_password", None) is not None:
        instance.api_tokens.all().delete()
