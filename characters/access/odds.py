"""The odds of a check that the GM has called for."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.refusals import Refusal
from campaigns.access.personas import controls
from campaigns.access.viewers import Viewer
from campaigns.actions.rolling import RollOrder
from campaigns.display.odds import roll_odds
from campaigns.stored import load_values
from characters.models import CheckAnswer, CheckCall
from engine.contract.odds import Odds
from engine.values import Values


def own_answer(viewer: Viewer, call: CheckCall, answer_id: str) -> CheckAnswer:
    answer = get_object_or_404(call.answers, id=answer_id)
    if not controls(viewer, viewer.all_personas[answer.persona_id]):
        raise Http404
    return answer


def answer_odds(viewer: Viewer, answer: CheckAnswer, chosen: Values) -> Odds | None:
    """For whoever controls the character. A player never sees what went into a blind roll, so it has no odds."""
    call = answer.call
    if call.seen == "blind" and not viewer.is_gm:
        return None
    own = {field.key for field in viewer.campaign.rules.checks.fields() if field.editor != "gm"}
    order = RollOrder(
        check=answer.check_key,
        modifier=call.modifier,
        difficulty=call.difficulty if call.difficulty_shown or viewer.is_gm else None,
        parameters=load_values(call.parameters) | {key: value for key, value in chosen.items() if key in own},
        opposed=call.kind == CheckCall.Kind.OPPOSED,
    )
    try:
        return roll_odds(viewer, viewer.all_personas[answer.persona_id], order)
    except Refusal:
        return None
