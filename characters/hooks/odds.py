from typing import cast

from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.extensions import fills
from campaigns.access.viewers import Viewer
from campaigns.display.odds import OddsView
from characters.access.calls import CallView, Part
from characters.access.odds import answer_odds
from characters.models import CheckAnswer


@fills("call-part")
def odds_of_a_part(request: HttpRequest, viewer: Viewer, call: CallView, part: Part) -> str:
    if (key := f"answers-{call.id}") not in viewer.memo:
        viewer.memo[key] = CheckAnswer.objects.filter(call=call.id).select_related("call").in_bulk()
    odds = answer_odds(viewer, cast(dict[str, CheckAnswer], viewer.memo[key])[part.id], {})
    return (
        render_to_string("odds/call_part.html", {"call": call, "part": part, "views": [OddsView(odds)]}) if odds else ""
    )
