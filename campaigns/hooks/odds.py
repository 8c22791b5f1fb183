from django.http import HttpRequest
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from accounts.extensions import fills
from campaigns.access.viewers import Viewer
from campaigns.models import Persona, Scene


@fills("head")
def odds_styles(request: HttpRequest) -> str:
    return format_html('<link rel="stylesheet" href="{}">', static("css/odds.css"))


@fills("footer")
def dice_page_link(request: HttpRequest) -> str:
    if not request.user.is_authenticated:
        return ""
    return format_html('<a href="{}">{}</a>', reverse("dice-odds"), _("Dice odds"))


@fills("roll-form")
def odds_in_roll_form(request: HttpRequest, viewer: Viewer, scene: Scene | None, persona: Persona | None) -> str:
    return render_to_string("odds/roll_form.html", {"viewer": viewer, "persona": persona})
