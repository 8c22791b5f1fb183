from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.extensions import fills
from campaigns.access.viewers import Viewer
from campaigns.display.odds import OddsView
from combat.access.odds import orders_odds, why_no_forecast
from combat.fight import Fight
from engine.rounds.inputs import Declaration
from engine.rounds.state import Piece


@fills("orders")
def odds_of_orders(request: HttpRequest, viewer: Viewer, fight: Fight, piece: Piece, orders: Declaration) -> str:
    views = [OddsView(odds) for odds in orders_odds(viewer, fight, piece, orders)]
    return render_to_string("odds/orders.html", {"views": views, "named": True})


@fills("fight-tools")
def forecast_button(request: HttpRequest, viewer: Viewer, fight: Fight) -> str:
    if not viewer.is_gm or why_no_forecast(viewer, fight):
        return ""
    return render_to_string("odds/forecast_button.html", {"encounter": fight.encounter})
