"""The site's public side: what visitors may open, and where recruiting and reports show."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from accounts import extensions
from accounts.extensions import fills
from accounts.pages import signed_in
from campaigns import live
from campaigns.access.recruiting import open_listings, own_applications, waiting_applications
from campaigns.access.viewers import Viewer
from campaigns.actions.members import INVITED_BY
from campaigns.display.posts import PostView
from campaigns.models import Invite, Picture
from campaigns.models.reports import Report


def holds_invite(request: HttpRequest) -> bool:
    return Invite.objects.filter(token=request.session.get(INVITED_BY, "")).exists()


@fills("campaign-top", 10)
def welcome_visitor(request: HttpRequest, viewer: Viewer) -> str:
    if viewer.is_member:
        return ""
    listing = open_listings().filter(campaign=viewer.campaign).first()
    return render_to_string("campaigns/visiting.html", {"listing": listing})


@fills("post-actions", 90)
def report_link(request: HttpRequest, viewer: Viewer, post: PostView) -> str:
    if viewer.borrowed:
        return ""
    return format_html('<a class="button" href="{}">{}</a>', reverse("report-post", args=[post.id]), _("Report it"))


@fills("settings-links", 20)
def openness_link(request: HttpRequest, viewer: Viewer) -> str:
    url = reverse("openness", args=[viewer.campaign.id])
    return format_html('<li><a href="{}">{}</a></li>', url, _("Readers and recruiting"))


@fills("people", 10)
def applications(request: HttpRequest, viewer: Viewer) -> str:
    if not viewer.is_gm:
        return ""
    listing = open_listings().filter(campaign=viewer.campaign).first()
    context = {"viewer": viewer, "listing": listing, "waiting": waiting_applications([viewer])}
    return render_to_string("campaigns/recruiting.html", context)


@fills("home", 60)
def applications_at_home(request: HttpRequest, viewers: Sequence[Viewer]) -> str:
    context = {"waiting": waiting_applications(viewers), "own": own_applications(signed_in(request))}
    return render_to_string("campaigns/applications.html", context)


@fills("home", 5)
@fills("site-administration")
def reports_waiting(request: HttpRequest, *subjects: object) -> str:
    if not signed_in(request).is_superuser:
        return ""
    return render_to_string("campaigns/reports_waiting.html", {"count": Report.objects.filter(outcome="").count()})


@receiver(post_delete, sender=Picture)
def delete_file(instance: Picture, **signal: object) -> None:
    if name := instance.file.name:
        transaction.on_commit(partial(instance.file.storage.delete, name))


extensions.public_routes.update({"campaign", "scene", "scene-unread", "post", "post-details"})
extensions.public_routes.update({"cast", "persona", "picture", "roll-log", "campaign-rules"})
extensions.public_parts.update({welcome_visitor, report_link})
extensions.sign_up_grounds.append(holds_invite)
extensions.on_suspension.append(live.disconnect_everywhere)
