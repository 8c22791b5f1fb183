from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from accounts.pages import page
from combat.access.encounters import open_fight_as_gm
from combat.access.odds import why_no_forecast
from combat.display.forecast import forecast_view
from combat.forecasting import advance
from engine.forecast import MAX_ROUNDS


def forecast(request: HttpRequest, encounter_id: str) -> HttpResponse:
    viewer, fight = open_fight_as_gm(request, encounter_id)
    obstacle = why_no_forecast(viewer, fight)
    context = {"viewer": viewer, "encounter": fight.encounter, "title": _("Forecast"), "obstacle": obstacle}
    if not obstacle:
        so_far = advance(fight)
        view = forecast_view(fight, so_far.tally)
        context |= {"forecast": so_far, "view": view, "max_rounds": MAX_ROUNDS}
    return page(request, "odds/forecast.html", context, fragment="forecast")


urlpatterns = [path("fights/<encounter_id>/forecast/", forecast, name="forecast")]
