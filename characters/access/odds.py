"""The odds of a check that the GM has called for."""

from dataclasses import replace

from accounts.refusals import Refusal
from campaigns.access.viewers import Viewer
from campaigns.display.odds import roll_odds
from characters.access.calls import order_for
from characters.models import CheckAnswer
from engine.contract.odds import Odds
from engine.values import Values


def answer_odds(viewer: Viewer, answer: CheckAnswer, chosen: Values) -> Odds | None:
    """For whoever controls the character. A player never sees what went into a blind roll, so it has no odds."""
    call = answer.call
    if call.seen == "blind" and not viewer.is_gm:
        return None
    order = order_for(viewer, answer, chosen)
    if not (call.difficulty_shown or viewer.is_gm):
        order = replace(order, difficulty=None)
    try:
        return roll_odds(viewer, viewer.all_personas[answer.persona_id], order)
    except Refusal:
        return None
