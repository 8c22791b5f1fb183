"""The pages for pace, pauses, absences and awaited posts."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.core.access.scenes import open_scene
from campaigns.core.forms import personas_field
from campaigns.core.viewers import campaign_viewer, gm_viewer
from campaigns.models import Campaign
from campaigns.models.calendar import start_of
from campaigns.pace.access import awaited_posts_in, pace_of
from campaigns.pace.actions import absences, pacing
from campaigns.pace.display import absences_context, waiting_context
from campaigns.pace.forms import AbsenceForm, PaceForm, PauseForm
from web.pages import form_page, page, posted


def waiting(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Render the waiting list, which the campaign's page fetches again when something changes."""
    viewer = campaign_viewer(request, campaign_id)
    if not request.headers.get("HX-Request"):
        return redirect(viewer.campaign)
    context = waiting_context(viewer)
    return render(request, "pace/campaign.html", context) if context else HttpResponse(status=204)


def pace(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)
    current = pace_of(viewer.campaign)
    initial = asdict(pacing.PaceSettings.of(viewer.campaign, current))
    if current.hours is None and not current.days_off:
        initial["time_zone"] = timezone.get_current_timezone_name()

    def save(data: Any) -> Campaign:
        pacing.set_pace(viewer, pacing.PaceSettings(**data))
        messages.success(request, _("Saved."))
        return viewer.campaign

    context = {
        "viewer": viewer,
        "pace": current,
        "title": _("Pace and pauses"),
        "back": viewer.campaign.get_absolute_url(),
    }
    return form_page(
        request, PaceForm(posted(request), initial=initial), save, template="pace/settings.html", **context
    )


def pause(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)

    def save(data: Any) -> Campaign:
        until = start_of(data["until"], timezone.get_current_timezone()) if data["until"] else None
        pacing.pause(viewer, until)
        return viewer.campaign

    lead = _("Deadlines stop, and keep the time that they have left. People can still post.")
    context = {"title": _("Pause the campaign"), "lead": lead, "button": _("Pause the campaign")}
    back = reverse("pace", args=[campaign_id])
    return form_page(request, PauseForm(posted(request)), save, viewer=viewer, back=back, **context)


@require_POST
def resume(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = gm_viewer(request, campaign_id)
    pacing.resume(viewer)
    return redirect(viewer.campaign)


def away(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer, zone = campaign_viewer(request, campaign_id), timezone.get_current_timezone()
    if not viewer.is_member:
        raise Http404
    context = absences_context(viewer) | {"title": _("Away dates"), "button": _("Save these dates")}
    if not viewer.can_play:
        return page(request, "pace/absences.html", context)

    def save(data: Any) -> str:
        starts, ends = start_of(data["first_day"], zone), start_of(data["last_day"] + timedelta(days=1), zone)
        absences.plan_absence(viewer, data.get("user", viewer.user.id), starts, ends, data["stand_in"])
        return request.path

    form = AbsenceForm(viewer, posted(request), initial={"first_day": timezone.localdate()})
    return form_page(request, form, save, template="pace/absences.html", **context)


@require_POST
def come_back(request: HttpRequest, campaign_id: str, absence_id: str) -> HttpResponse:
    absences.end_absence(campaign_viewer(request, campaign_id), absence_id)
    return redirect("absences", campaign_id)


def await_posts(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = open_scene(request, scene_id)
    viewer.require_gm()
    form = forms.Form(
        posted(request), initial={"personas": [mark.persona_id for mark in awaited_posts_in(viewer, scene)]}
    )
    offered = pacing.awaitable(viewer, scene)
    nobody = "" if offered else _("No player has a character here yet.")
    form.fields["personas"] = personas_field(_("The scene waits for"), offered, help_text=nobody)
    back = f"{scene.get_absolute_url()}#panels"

    def save(data: Any) -> str:
        pacing.await_posts(viewer, scene, data["personas"])
        return back

    lead = _("Their players are told, and it stays on their list until they post here in character.")
    return form_page(request, form, save, viewer=viewer, title=_("Wait for posts"), lead=lead, back=back)


urlpatterns = [
    path("campaigns/<campaign_id>/waiting/", waiting, name="waiting"),
    path("campaigns/<campaign_id>/pace/", pace, name="pace"),
    path("campaigns/<campaign_id>/pause/", pause, name="pause"),
    path("campaigns/<campaign_id>/resume/", resume, name="resume"),
    path("campaigns/<campaign_id>/away/", away, name="absences"),
    path("campaigns/<campaign_id>/away/<absence_id>/end/", come_back, name="end-absence"),
    path("scenes/<scene_id>/await/", await_posts, name="await-posts"),
]
