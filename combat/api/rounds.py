"""Previewing, amending and committing a round, and the results that everyone reads."""

from typing import Any, NotRequired, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s
from rest_framework.request import Request

from campaigns.core.described.api import Words
from campaigns.core.viewers import Viewer
from combat import models
from combat.access import encounters as access
from combat.actions import committing, previewing
from combat.api.shapes import Event, describe_events
from combat.display.dashboard import gm_context
from combat.fight import Fight
from engine.rounds import inputs
from web.api.base import Reply, Sent, Shape, fields_of
from web.api.routes import Routes
from web.pages import whole_number

api = Routes()


class Preview(Shape):
    digest = s.CharField(allow_null=True, help_text="Null until the round is locked and has no open question.")
    events = Event(many=True)
    narration = s.CharField(allow_blank=True)
    decided = s.BooleanField()
    rulings = s.ListField(child=s.CharField())
    lost_overrides = s.ListField(child=s.CharField(), help_text="Addresses whose roll no longer happens.")
    amendments = s.ListField(child=Words())


class Step(Shape):
    step = s.ChoiceField(["lock", "reopen", "refresh"], default="lock")


class DieFace(Shape):
    die = s.IntegerField(min_value=0, help_text="Its place in the roll's dice, from 0.")
    face = s.IntegerField()


class Override(Shape):
    address = s.CharField()
    faces = DieFace(many=True, required=False)
    modifier = s.IntegerField(required=False, min_value=-999, max_value=999)
    outcome = s.ChoiceField(["critical", "success", "failure", "fumble"], required=False)
    reason = s.CharField(required=False, max_length=200)


class Ruling(Shape):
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


class RulingBody(TypedDict):
    piece: str
    moment: NotRequired[str]
    harm: NotRequired[int]
    track: NotRequired[str]
    condition: NotRequired[str]
    rounds: NotRequired[int]
    modifier: NotRequired[int]
    stops: NotRequired[bool]
    lift: NotRequired[str]
    reason: NotRequired[str]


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
    events = Event(many=True)


def _describe_in_full(viewer: Viewer, fight: Fight, found: models.RoundResult) -> Reply:
    return fields_of(found, "id", "title", "post_id", "retracted") | {
        "amended": found.amended and access.tells_of_amendments(viewer),
        "events": describe_events(viewer, fight, found.events),
    }


@api("GET encounters/<encounter_id>/preview/", gives=Preview)
def preview(request: Request, encounter_id: str) -> Reply:
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    shown: Any = gm_context(viewer, fight)
    return {
        "digest": shown["digest"] if shown.get("complete") else None,
        "events": describe_events(viewer, fight, fight.resolution.events if fight.resolution else ()),
        "narration": shown.get("draft", ""),
        "decided": shown.get("decided", False),
        "rulings": [ruling[0] for ruling in shown["rulings"]],
        "lost_overrides": [lost[0] for lost in shown["lost_overrides"]],
        "amendments": [amendment.text for amendment in shown["amendments"]],
    }


@api("POST encounters/<encounter_id>/preview/", takes=Step, gives=Preview)
def round_step(request: Request, encounter_id: str, sent: Sent) -> Reply:
    """Lock the round and show its dice, reopen it, or play it again on the sheets as they are now."""
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    steps = {"lock": previewing.lock_round, "reopen": previewing.reopen_round, "refresh": previewing.refresh_sheets}
    steps[sent["step"]](viewer, fight.encounter)
    return preview(request, encounter_id)


@api("POST encounters/<encounter_id>/overrides/", takes=Override, gives=Preview)
def override(request: Request, encounter_id: str, sent: Sent) -> Reply:
    """An address alone takes its override away."""
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    faces = {each["die"]: each["face"] for each in sent.pop("faces", ())}
    previewing.set_override(viewer, fight.encounter, inputs.Override(faces=faces, **sent))
    return preview(request, encounter_id)


@api("POST encounters/<encounter_id>/rulings/", takes=Ruling, gives=Preview)
def add_ruling(request: Request, encounter_id: str, sent: RulingBody) -> Reply:
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    previewing.add_ruling(viewer, fight.encounter, inputs.Ruling(**sent))
    return preview(request, encounter_id)


@api("DELETE encounters/<encounter_id>/rulings/<index>/")
def remove_ruling(request: Request, encounter_id: str, index: str) -> None:
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    previewing.remove_ruling(viewer, fight.encounter, whole_number(index, default=-1))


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
    """Undo the latest round."""
    viewer, fight = access.open_fight_as_gm(request, encounter_id)
    committing.undo_round(viewer, fight.encounter, result_id)


urlpatterns = api.patterns()
