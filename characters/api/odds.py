from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from campaigns.api.base import list_of
from campaigns.api.odds import RollOdds, odds_listing
from characters.access.calls import open_call, own_answer
from characters.access.odds import answer_odds


class CallOdds(APIView):
    @extend_schema(responses=list_of(RollOdds))
    def get(self, request: Request, call_id: str, answer_id: str) -> Response:
        """The odds of one character's part in a called check. A player gets none for a blind one."""
        viewer, call = open_call(request, call_id)
        return odds_listing(request, [answer_odds(viewer, own_answer(viewer, call, answer_id), {})])


urlpatterns = [path("checks/<slug:call_id>/answers/<slug:answer_id>/odds/", CallOdds.as_view(), name="call-odds")]
