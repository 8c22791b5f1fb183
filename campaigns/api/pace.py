"""What waits for whom, and how fast a campaign goes."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s
from rest_framework.request import Request

from accounts.notifications import read_latest
from accounts.pages import signed_in
from campaigns.access.scenes import open_scene
from campaigns.access.viewers import campaign_viewer, gm_viewer, viewers_of
from campaigns.access.waiting import pace_of, waiting_on
from campaigns.actions import absences, pacing
from campaigns.api.base import Shape
from campaigns.api.routes import Routes

api = Routes()


class Wait(Shape):
    task = s.CharField()
    url = s.CharField()
    since = s.DateTimeField()
    deadline = s.DateTimeField(allow_null=True)


class Notice(Shape):
    text = s.CharField()
    url = s.CharField()
    place = s.CharField(allow_blank=True)
    excerpt = s.CharField(allow_blank=True)


class PaceSettings(Shape):
    hours = s.IntegerField(allow_null=True, help_text="Null for no deadlines.")
    days_off = s.ListField(child=s.IntegerField(), required=False, help_text="From 0 for Monday.")
    time_zone = s.CharField(required=False)
    reminder_hours = s.IntegerField(required=False)
    self_commit = s.BooleanField(required=False)


class Pace(PaceSettings):
    paused = s.BooleanField()


class Pause(Shape):
    until = s.DateTimeField(required=False)


class Awaited(Shape):
    personas = s.ListField(child=s.CharField())


class Away(Shape):
    starts_at = s.DateTimeField()
    ends_at = s.DateTimeField()
    member = s.CharField(required=False, help_text="A member's id; the caller by default.")
    stand_in = s.CharField(required=False, help_text="The member who plays their characters meanwhile.")


class Absence(Shape):
    id = s.CharField()
    starts_at = s.DateTimeField()
    ends_at = s.DateTimeField()


@api("GET waiting/", lists=Wait)
def waiting(request: Request) -> object:
    """What waits for the caller, across campaigns."""
    return [wait for seat, wait in waiting_on(viewers_of(signed_in(request)))]


@api("POST notifications/read/", lists=Notice)
def read_notifications(request: Request) -> object:
    """The latest, unread first. They are marked as read."""
    return [notice for notification, notice in read_latest(signed_in(request))]


@api("GET campaigns/<campaign_id>/pace/", gives=Pace)
def pace(request: Request, campaign_id: str) -> object:
    return pace_of(campaign_viewer(request, campaign_id).campaign)


@api("PUT campaigns/<campaign_id>/pace/", takes=PaceSettings, gives=Pace)
def set_pace(request: Request, campaign_id: str, sent: Any) -> object:
    pacing.set_pace(gm_viewer(request, campaign_id), pacing.PaceSettings(**sent))
    return pace(request, campaign_id)


@api("POST campaigns/<campaign_id>/pause/", takes=Pause)
def pause(request: Request, campaign_id: str, sent: Any) -> None:
    pacing.pause(gm_viewer(request, campaign_id), **sent)


@api("DELETE campaigns/<campaign_id>/pause/")
def resume(request: Request, campaign_id: str) -> None:
    pacing.resume(gm_viewer(request, campaign_id))


@api("PUT scenes/<scene_id>/awaited/", takes=Awaited)
def await_posts(request: Request, scene_id: str, sent: Any) -> None:
    pacing.await_posts(*open_scene(request, scene_id), sent["personas"])


@api("POST campaigns/<campaign_id>/absences/", takes=Away, gives=Absence, status=201)
def plan_absence(request: Request, campaign_id: str, sent: Any) -> object:
    viewer = campaign_viewer(request, campaign_id)
    who, stand_in = (
        get_object_or_404(viewer.campaign.memberships, id=sent[key]).user_id if key in sent else None
        for key in ("member", "stand_in")
    )
    return absences.plan_absence(viewer, who or viewer.user.id, sent["starts_at"], sent["ends_at"], stand_in)


@api("DELETE campaigns/<campaign_id>/absences/<absence_id>/")
def end_absence(request: Request, campaign_id: str, absence_id: str) -> None:
    absences.end_absence(campaign_viewer(request, campaign_id), absence_id)


urlpatterns = api.patterns()
