"""Previewing, amending and committing a round, and the results that everyone reads."""

from collections.abc import Sequence
from typing import Any, cast

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers as s
from rest_framework.request import Request

from campaigns.core.described.api import Words
from campaigns.core.viewers import Viewer
from combat import models
from combat.access import encounters as access
from combat.actions import committing, previewing
from combat.actions.changing import catch_up
from combat.api.shapes import Event, describe_events
from combat.display.dashboard import record_context
from combat.display.exchanges import stop_known_to
from combat.display.narration import narration
from combat.fight import Fight
from combat.models.rounds import ResultRound
from combat.previews import PreviewedRound
from engine.rounds import inputs
from engine.rounds.exchanges import MOST_ROUNDS
from engine.rounds.turning_points import Stop
from web.api.base import Reply, Sent, Shape, fields_of
from web.api.routes import Routes
from web.pages import whole_number
from web.refusals import Refusal

api = Routes()
_Round = PreviewedRound | ResultRound


class PlayedRound(Shape):
    number = s.IntegerField()
    title = Words()
    events = s.IntegerField(help_text="How many of the exchange's events, in order, are this round's.")


class Preview(Shape):
    digest = s.CharField(allow_null=True, help_text="Null until the round is locked and has no open question.")
    events = Event(many=True)
    narration = s.CharField(allow_blank=True)
    decided = s.BooleanField()
    rulings = s.ListField(child=s.CharField())
    lost_overrides = s.ListField(child=s.CharField(), help_text="Addresses whose roll no longer happens.")
    amendments = s.ListField(child=Words())
    rounds = s.IntegerField(help_text="How many were played. `events` holds them all, and `digest` commits them all.")
    by_round = PlayedRound(many=True)
    stopped_by = s.CharField(allow_null=True, help_text="A key, such as tempo, falls, life, breaks, question or gm.")
    stopped_because = Words(allow_null=True)


class Step(Shape):
    step = s.ChoiceField(["lock", "reopen", "refresh", "more", "cut", "reword"], default="lock")
    rounds = s.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text="To lock: the tempo, without which one round is played. To cut: how many rounds to keep.",
    )
    round = s.IntegerField(required=False, min_value=0, help_text="Refused unless this is the open round.")


class DieFace(Shape):
    die = s.IntegerField(min_value=0, help_text="Its place in the roll's dice, from 0.")
    face = s.IntegerField()


class Override(Shape):
    address = s.CharField(help_text="As the preview gives it. In a later round it starts with that round: `r3:`.")
    round = s.IntegerField(required=False, min_value=0, help_text="For an address that does not name its round.")
    faces = DieFace(many=True, required=False)
    modifier = s.IntegerField(required=False, min_value=-999, max_value=999)
    outcome = s.ChoiceField(["critical", "success", "failure", "fumble"], required=False)
    reason = s.CharField(required=False, max_length=200)


class Ruling(Shape):
    round = s.IntegerField(required=False, min_value=0, help_text="Any of the exchange's. Without it, the open one.")
    piece = s.CharField()
    moment = s.CharField(required=False, help_text="start, end (the default), or a piece after whose turn it comes.")
    harm = s.IntegerField(required=False, min_value=-999, max_value=999)
    track = s.CharField(required=False)
    condition = s.CharField(required=False, max_length=60)
    rounds = s.IntegerField(required=False, min_value=0, max_value=999)
    modifier = s.IntegerField(required=False, min_value=-99, max_value=99)
    stops = s.BooleanField(required=False)
    lift = s.CharField(required=False, max_length=200)
    reason = s.CharField(required=False, max_length=200)


class Commit(Shape):
    digest = s.CharField()
    body = s.CharField(required=False, allow_blank=True, help_text="Without it, the drafted narration is posted.")
    end = s.BooleanField(default=False)


class Result(Shape):
    id = s.CharField()
    title = Words()
    post = s.CharField(source="post_id")
    retracted = s.BooleanField()


class ResultInFull(Result):
    amended = s.BooleanField()
    rounds = s.IntegerField()
    by_round = PlayedRound(many=True)
    stopped_by = s.CharField(allow_null=True, help_text="Null if it is for the GM alone, or one round was asked for.")
    stopped_because = Words(allow_null=True)
    events = Event(many=True)


def _describe_rounds(viewer: Viewer, fight: Fight, first: int, rounds: Sequence[_Round], stop: Stop | None) -> Reply:
    """Describe an exchange round by round, counting only the events that the viewer may read."""
    seen = [describe_events(viewer, fight, each.events) for each in rounds]
    return {
        "events": [event for events in seen for event in events],
        "rounds": len(rounds),
        "by_round": [
            {"number": first + index, "title": each.title, "events": len(seen[index])}
            for index, each in enumerate(rounds)
        ],
        "stopped_by": stop.reason if stop else None,
        "stopped_because": stop.in_words() if stop else None,
    }


def _describe_in_full(viewer: Viewer, fight: Fight, found: models.RoundResult) -> Reply:
    return {
        **fields_of(found, "id", "title", "post_id", "retracted"),
        **_describe_rounds(viewer, fight, found.round.number, found.rounds, stop_known_to(viewer, found)),
        "amended": found.amended and access.tells_of_amendments(viewer),
    }


@api("GET encounters/<encounter_id>/preview/", gives=Preview)
def preview(request: Request, encounter_id: str) -> Reply:
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    fight = catch_up(viewer, fight)
    played, shown = fight.preview, cast(Any, record_context(viewer, fight))
    after = played.resolution.state if played else None
    rounds, stop = (played.rounds, played.stop) if played else ((), None)
    return {
        **_describe_rounds(viewer, fight, fight.round.number, rounds, stop),
        "digest": fight.digest if after else None,
        "narration": narration(fight),
        "decided": bool(after and after.decided),
        "rulings": [ruling[0] for ruling in shown["rulings"]],
        "lost_overrides": [lost[0] for lost in shown["lost_overrides"]],
        "amendments": [amendment.text for amendment in shown["amendments"]],
    }


@api("POST encounters/<encounter_id>/preview/", takes=Step, gives=Preview)
def round_step(request: Request, encounter_id: str, sent: Sent) -> Reply:
    """Lock the round and show its exchange, play one round more, cut it back, reopen it, or refresh its sheets.

    `reword` drafts the narration in other words, and changes nothing else.
    """
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    encounter, rounds, number = fight.encounter, sent.get("rounds"), sent.get("round")
    played = len(fight.preview.rounds) if sent["step"] in ("more", "cut") and fight.preview else 0
    match sent["step"]:
        case "lock":
            previewing.lock_round(viewer, encounter, rounds, number)
        case "more":
            previewing.set_length(viewer, encounter, rounds or played + 1, number)
        case "cut" if rounds is None or 0 < played < rounds:
            raise Refusal(_("Say how many of the rounds played to keep."), "rounds")
        case "cut":
            previewing.set_length(viewer, encounter, sent["rounds"], number)
        case "reopen":
            previewing.reopen_round(viewer, encounter, number)
        case "reword":
            previewing.reword(viewer, encounter, number)
        case "refresh":
            previewing.refresh_sheets(viewer, encounter, number)
    return preview(request, encounter_id)


@api("POST encounters/<encounter_id>/overrides/", takes=Override, gives=Preview)
def override(request: Request, encounter_id: str, sent: Sent) -> Reply:
    """An address alone takes its override away."""
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    faces, number = {each["die"]: each["face"] for each in sent.pop("faces", ())}, sent.pop("round", None)
    previewing.set_override(viewer, fight.encounter, inputs.Override(faces=faces, **sent), number)
    return preview(request, encounter_id)


@api("POST encounters/<encounter_id>/rulings/", takes=Ruling, gives=Preview)
def add_ruling(request: Request, encounter_id: str, sent: Sent) -> Reply:
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    number = sent.pop("round", None)
    previewing.add_ruling(viewer, fight.encounter, inputs.Ruling(**sent), number)
    return preview(request, encounter_id)


@api("DELETE encounters/<encounter_id>/rulings/<index>/")
def remove_ruling(request: Request, encounter_id: str, index: str) -> None:
    """With `?round=`, it is refused unless that is the open round."""
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    seen = request.query_params.get("round")
    number = whole_number(seen, default=-1) if seen else None
    previewing.remove_ruling(viewer, fight.encounter, whole_number(index, default=-1), number)


@api("GET encounters/<encounter_id>/results/", lists=Result)
def results(request: Request, encounter_id: str) -> list[models.RoundResult]:
    viewer, fight = access.open_fight(request, encounter_id)
    return list(access.visible_results(viewer, fight.encounter).defer("stored_events", "stored_state"))


@api("POST encounters/<encounter_id>/results/", takes=Commit, gives=ResultInFull, status=201)
def commit(request: Request, encounter_id: str, sent: Sent) -> Reply:
    """Commit the preview with this digest. Sent twice, it commits once."""
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    found = committing.commit_round(viewer, fight.encounter, sent["digest"], sent.get("body"), end=sent["end"])
    return _describe_in_full(*access.open_fight(request, encounter_id), found)


@api("GET encounters/<encounter_id>/results/<result_id>/", gives=ResultInFull)
def result(request: Request, encounter_id: str, result_id: str) -> Reply:
    viewer, fight = access.open_fight(request, encounter_id)
    return _describe_in_full(
        viewer, fight, get_object_or_404(access.visible_results(viewer, fight.encounter), id=result_id)
    )


@api("DELETE encounters/<encounter_id>/results/<result_id>/")
def undo(request: Request, encounter_id: str, result_id: str) -> None:
    """Undo the latest exchange: all its rounds."""
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    committing.undo_round(viewer, fight.encounter, result_id)


urlpatterns = api.patterns()
