"""The odds of a piece's orders, and the GM's forecast of a fight."""

from rest_framework import serializers as s
from rest_framework.request import Request

from campaigns.core.described.api import ValuesField
from campaigns.odds.api import RollOdds, known_odds
from combat.access import odds
from combat.access.encounters import commanded_declarer, open_fight, open_fight_as_gm
from combat.display.forecast import forecast_view
from combat.forecasting import advance
from engine.rounds.declaring import declaration_problems
from engine.rounds.inputs import Order
from web.api.base import Reply, Sent, Shape, fields_of
from web.api.routes import Routes
from web.refusals import Refusal

api = Routes()


class WeighedOrder(Shape):
    action = s.CharField(allow_blank=True)
    parameters = ValuesField(required=False)


class OddsOfOrders(Shape):
    orders = WeighedOrder(many=True)


class Estimate(Shape):
    """With the ends of its 95 per cent interval."""

    value = s.FloatField()
    low = s.FloatField()
    high = s.FloatField()


class SideForecast(Shape):
    key = s.CharField()
    name = s.CharField()
    wins = Estimate(source="estimate")


class PieceForecast(Shape):
    id = s.CharField()
    name = s.CharField()
    falls = Estimate(source="falls.estimate")
    dies = Estimate(source="dies.estimate")


class FightForecast(Shape):
    done = s.BooleanField(help_text="Until it is, each request plays some more.")
    progress = s.FloatField()
    runs = s.IntegerField()
    sides = SideForecast(many=True)
    drawn = Estimate(source="drawn.estimate")
    unfinished = Estimate(source="unfinished.estimate")
    length = Estimate(allow_null=True, help_text="The mean rounds of the runs that ended.")
    pieces = PieceForecast(many=True, source="risks")


@api("POST encounters/<encounter_id>/pieces/<piece_id>/odds/", takes=OddsOfOrders, lists=RollOdds, writes_nothing=True)
def orders_odds(request: Request, encounter_id: str, piece_id: str, sent: Sent) -> list[Reply]:
    """The odds of each roll that these orders call for. Nothing is declared."""
    viewer, fight = open_fight(request, encounter_id)
    piece = commanded_declarer(viewer, fight, piece_id)
    orders = tuple(Order(each["action"], each.get("parameters", {})) for each in sent["orders"])
    Refusal.check(declaration_problems(fight.rules, fight.state, piece, orders))
    return known_odds(odds.orders_odds(viewer, fight, piece, orders))


@api("GET encounters/<encounter_id>/forecast/", gives=FightForecast)
def forecast(request: Request, encounter_id: str) -> Reply:
    """For the GM: how the fight goes when played many times on default orders. Ask again until `done`."""
    viewer, fight = open_fight_as_gm(request, encounter_id)
    if obstacle := odds.why_no_forecast(viewer, fight):
        raise Refusal(obstacle)
    so_far = advance(fight)
    found = fields_of(forecast_view(fight, so_far.tally), "sides", "drawn", "unfinished", "length", "risks")
    return found | fields_of(so_far, "done", "progress") | {"runs": so_far.tally.runs}


urlpatterns = api.patterns()
