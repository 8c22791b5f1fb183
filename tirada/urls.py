"""Routes stand beside their views: each module of an app's `views` or `api` package may have `urlpatterns`."""

from django.urls import URLPattern, URLResolver, include, path

from accounts.discovery import modules_of
from tirada.translations import APPS


def _routes(package: str) -> list[URLPattern | URLResolver]:
    modules = (module for app in APPS for module in modules_of(f"{app}.{package}"))
    return [route for module in modules for route in getattr(module, "urlpatterns", ())]


urlpatterns = [
    *_routes("views"),
    path("accounts/", include("allauth.urls")),
    path("api/v1/", include((_routes("api"), "api"))),
]
handler400 = "tirada.views.errors.unreadable"
handler404 = "tirada.views.errors.missing"
handler500 = "tirada.views.errors.fault"
