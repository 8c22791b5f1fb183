"""Routes stand beside their views: the `views` and `api` of each feature listed in an `apps.py`."""

from django.urls import include, path

from web.features import routes

urlpatterns = [
    *routes("views"),
    path("accounts/", include("allauth.urls")),
    path("api/v1/", include((list(routes("api")), "api"))),
]
handler400 = "tirada.views.errors.unreadable"
handler403 = handler404 = "tirada.views.errors.missing"
handler500 = "tirada.views.errors.fault"
