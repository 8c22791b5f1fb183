from collections.abc import Iterable

import msgspec
from django.urls import path
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.refusals import Refusal
from campaigns.access.personas import controls
from campaigns.access.viewers import campaign_viewer
from campaigns.actions.rolling import RollOrder
from campaigns.api.base import Shape, fields_of, list_of, listing, read
from campaigns.display.distributions import DistributionView
from campaigns.display.odds import roll_odds
from engine.contract.odds import Odds
from engine.values import Values


class TotalChance(Shape):
    total = s.IntegerField()
    probability = s.FloatField()


class RollOdds(Shape):
    name = s.CharField()
    probability = s.FloatField(allow_null=True, help_text="Of success. Null without a difficulty known to the caller.")
    critical = s.FloatField()
    fumble = s.FloatField()
    target = s.IntegerField(allow_null=True)
    reaching = TotalChance(many=True, help_text="The chance of success were the difficulty each of these totals.")
    slot = s.IntegerField(help_text="For an order, its place in the declaration, from 0.")
    notes = s.ListField(child=s.CharField())


class DiceOdds(RollOdds):
    mean = s.FloatField()
    deviation = s.FloatField()
    open_ended = s.BooleanField(help_text="Explosions are followed until the chance of going on is below 1e-12.")
    totals = TotalChance(many=True)


class DiceQuery(Shape):
    expression = s.CharField()


class OddsOfRoll(Shape):
    persona = s.CharField(required=False, allow_blank=True)
    check = s.CharField(required=False, allow_blank=True)
    expression = s.CharField(required=False, allow_blank=True)
    modifier = s.IntegerField(required=False, min_value=-999, max_value=999)
    difficulty = s.IntegerField(required=False, allow_null=True, min_value=-999, max_value=9999)
    parameters = s.DictField(required=False)


def as_values(sent: object, field: str) -> Values:
    try:
        return msgspec.convert(sent, Values)
    except msgspec.ValidationError as error:
        raise Refusal(
            _("A parameter must be a whole number, a text, a yes or no, or a list of rows."), field
        ) from error


def describe_odds(odds: Odds) -> dict[str, object]:
    language = get_language()
    return fields_of(odds, "critical", "fumble", "target", "slot") | {
        "name": odds.label.say(language),
        "probability": odds.success,
        "reaching": [{"total": total, "probability": chance} for total, chance in odds.reaching.items()],
        "notes": [note.say(language) for note in odds.notes],
    }


def odds_listing(request: Request, found: Iterable[Odds | None]) -> Response:
    return listing(request, RollOdds, [describe_odds(odds) for odds in found if odds])


class ExpressionOdds(APIView):
    @extend_schema(parameters=[DiceQuery], responses=DiceOdds)
    def get(self, request: Request) -> Response:
        """The exact distribution of a dice expression."""
        query = DiceQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        view = DistributionView.of(query.validated_data["expression"])
        totals = [{"total": total, "probability": chance} for total, chance in view.spread.chances.items()]
        figures = fields_of(view.spread, "mean", "deviation", "open_ended")
        return Response(DiceOdds(describe_odds(view.odds) | figures | {"totals": totals}).data)


class CampaignRollOdds(APIView):
    writes_nothing = True

    @extend_schema(request=OddsOfRoll, responses=list_of(RollOdds))
    def post(self, request: Request, campaign_id: str) -> Response:
        """The odds of a check or a typed roll, by a character of the caller's. Nothing is rolled."""
        viewer, sent = campaign_viewer(request, campaign_id), read(request, OddsOfRoll)
        persona = viewer.all_personas.get(wanted := sent.pop("persona", ""))
        if wanted and not (persona and controls(viewer, persona)):
            raise Refusal(_("You cannot speak as that character."), "persona")
        parameters = as_values(sent.pop("parameters", {}), "parameters")
        return odds_listing(request, [roll_odds(viewer, persona, RollOrder(**sent, parameters=parameters))])


urlpatterns = [
    path("odds/", ExpressionOdds.as_view(), name="dice-odds"),
    path("campaigns/<slug:campaign_id>/odds/", CampaignRollOdds.as_view(), name="roll-odds"),
]
