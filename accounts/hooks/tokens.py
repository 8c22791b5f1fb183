from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from accounts.extensions import fills
from accounts.models import User


@fills("account-links", 60)
def tokens_link(request: HttpRequest) -> str:
    return format_html('<li><a href="{}">{}</a></li>', reverse("tokens"), _("API tokens"))


@receiver(post_save, sender=User)
def revoke_with_the_password(instance: User, created: bool, **signal: object) -> None:
    """Whoever knew the old password could have made a token.

    Django keeps a new password in `_password` until it is saved, whether a page, a link or a command set it.
    """
    if not created and vars(instance).get("_password") is not None:
        instance.api_tokens.all().delete()
