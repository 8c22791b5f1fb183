from rest_framework.request import Request

from campaigns.api.odds import RollOdds, known_odds
from campaigns.api.routes import Routes
from characters.access.calls import open_call, own_answer
from characters.access.odds import answer_odds

api = Routes()


@api("GET checks/<call_id>/answers/<answer_id>/odds/", lists=RollOdds)
def call_odds(request: Request, call_id: str, answer_id: str) -> object:
    """The odds of one character's part in a called check. A player gets none for a blind one."""
    viewer, call = open_call(request, call_id)
    return known_odds([answer_odds(viewer, own_answer(viewer, call, answer_id), {})])


urlpatterns = api.patterns()
