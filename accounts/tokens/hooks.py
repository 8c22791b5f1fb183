from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User


@receiver(post_save, sender=User)
def revoke_with_the_password(instance: User, created: bool, **signal: object) -> None:
    """Whoever knew the old password could have made a token.

    Django keeps a new password in `_password` until it is saved, whether a page, a link or a command set it.
    """
    if not created and vars(instance).get("_password") is not None:
        instance.api_tokens.all().delete()
