"""The site's manifest, for a phone's home screen, and the page for a stale form."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import path
from django.utils.translation import get_language
from django.utils.translation import gettext as _

# A maskable icon fills its square, and the phone cuts it to shape.
ICONS = (("rounded", 192, "any"), ("rounded", 512, "any"), ("full", 512, "maskable"))


@login_not_required
def manifest(request: HttpRequest) -> JsonResponse:
    """Describe the site to a phone that adds it to its home screen."""
    icons = [
        {"src": static(f"icons/{shape}-{side}.png"), "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
        for shape, side, purpose in ICONS
    ]
    described = {
        "id": "/",
        "name": "Tirada",
        "short_name": "Tirada",
        "description": _("Your table, one post at a time"),
        "lang": get_language(),
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "background_color": "#f8f3e9",
        "theme_color": "#fffdf8",
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Explain a failed CSRF check. Django passes `reason`, which is not for the reader."""
    return render(request, "403_csrf.html", status=403)


urlpatterns = [path("manifest.webmanifest", manifest, name="manifest")]
