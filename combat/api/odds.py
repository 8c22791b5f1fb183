from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.refusals import Refusal
from campaigns.api.base import Shape, fields_of, list_of, read
from campaigns.api.odds import RollOdds, as_values, odds_listing
from combat.access.encounters import commanded_declarer, open_fight, open_fight_as_gm
from combat.access.odds import orders_odds, why_no_forecast
from combat.display.forecast import forecast_view
from combat.forecasting import advance
from engine.rounds.declaring import declaration_problems
from engine.rounds.inputs import Order


class WeighedOrder(Shape):
    action = s.CharField(allow_blank=True)
    parameters = s.DictField(required=False)


class OddsOfOrders(Shape):
    orders = WeighedOrder(many=True)


class Estimate(Shape):
    """With the ends of its 95% interval."""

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


class OrdersOdds(APIView):
    writes_nothing = True

    @extend_schema(request=OddsOfOrders, responses=list_of(RollOdds))
    def post(self, request: Request, encounter_id: str, piece_id: str) -> Response:
        """The odds of each roll that these orders call for. Nothing is declared."""
        viewer, fight = open_fight(request, encounter_id)
        piece, sent = commanded_declarer(viewer, fight, piece_id), read(request, OddsOfOrders)["orders"]
        orders = tuple(Order(each["action"], as_values(each.get("parameters", {}), "orders")) for each in sent)
        Refusal.check(declaration_problems(fight.rules, fight.state, piece, orders))
        return odds_listing(request, orders_odds(viewer, fight, piece, orders))


class ForecastOfFight(APIView):
    @extend_schema(responses=FightForecast)
    def get(self, request: Request, encounter_id: str) -> Response:
        """For the GM: how the fight goes when played many times on default orders. Ask again until `done`."""
        viewer, fight = open_fight_as_gm(request, encounter_id)
        if obstacle := why_no_forecast(viewer, fight):
            raise Refusal(obstacle)
        so_far = advance(fight)
        found = fields_of(forecast_view(fight, so_far.tally), "sides", "drawn", "unfinished", "length", "risks")
        return Response(FightForecast(found | fields_of(so_far, "done", "progress") | {"runs": so_far.tally.runs}).data)


urlpatterns = [
    path("encounters/<slug:encounter_id>/pieces/<slug:piece_id>/odds/", OrdersOdds.as_view(), name="orders-odds"),
    path("encounters/<slug:encounter_id>/forecast/", ForecastOfFight.as_view(), name="forecast"),
]
