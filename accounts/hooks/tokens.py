from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from accounts.extensions import fills


@fills("account-links", 60)
def tokens_link(request: HttpRequest) -> str:
    return format_html('<li><a href="{}">{}</a></li>', reverse("tokens"), _("API tokens"))
