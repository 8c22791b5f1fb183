"""Who is waiting for whom, as it shows on the home page, a campaign's page and a scene's."""

from collections.abc import Sequence

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from accounts.extensions import fills
from accounts.jobs import Job, jobs
from campaigns.access.awaited import awaited_posts, marks_in
from campaigns.access.signs import may_have
from campaigns.access.viewers import Viewer
from campaigns.access.waiting import pace_of, sources, waiting_on
from campaigns.actions.alarms import ring_alarms
from campaigns.actions.prompting import wake
from campaigns.archive.sections import finishers
from campaigns.display.waiting import absences_context, waiting_context
from campaigns.models import Persona, Scene

sources["posts"] = awaited_posts
jobs.append(Job(ring_alarms, order=10))
# An imported campaign brings its deadlines, and no alarm.
finishers.append(lambda gm: wake(gm.campaign))


@receiver(post_save, sender=Persona)
def persona_changed(instance: Persona, created: bool, **signal: object) -> None:
    """What waited for a character may now wait for another player."""
    if not created:
        wake(instance.campaign)


@fills("home", 0)
def waiting_on_you(request: HttpRequest, viewers: Sequence[Viewer]) -> str:
    return render_to_string("pace/home.html", {"owed": waiting_on(viewers)}) if viewers else ""


@fills("campaign-top", 20)
def campaign_waits(request: HttpRequest, viewer: Viewer) -> str:
    context = waiting_context(viewer)
    return render_to_string("pace/campaign.html", context, request) if context else ""


@fills("scene-panels", 30)
def scene_waits(request: HttpRequest, viewer: Viewer, scene: Scene) -> str:
    if not viewer.is_member or viewer.campaign.ended or not may_have(viewer, scene, "awaited_post"):
        return ""
    if not (marks := marks_in(viewer, scene)):
        return ""
    pace = pace_of(viewer.campaign)
    awaited = [(viewer.all_personas[mark.persona_id], pace.deadline_from(mark.created_at)) for mark in marks]
    return render_to_string("pace/scene.html", {"awaited": awaited})


@fills("scene-tools", 30)
def await_button(request: HttpRequest, viewer: Viewer, scene: Scene) -> str:
    return render_to_string("pace/scene_tools.html", {"scene": scene}) if viewer.is_gm and not scene.closed else ""


@fills("settings-links", 10)
def pace_link(request: HttpRequest, viewer: Viewer) -> str:
    return format_html('<li><a href="{}">{}</a></li>', reverse("pace", args=[viewer.campaign.id]), _("Pace and pauses"))


@fills("people", 10)
def absences_on_people_page(request: HttpRequest, viewer: Viewer) -> str:
    if not viewer.is_member:
        return ""
    return render_to_string("pace/people.html", absences_context(viewer), request)
