"""Visitors, recruiting and reports, as they show on the home page and a campaign's pages."""

from collections.abc import Mapping, Sequence

from django import template

from accounts.models import User
from campaigns.core.viewers import Viewer
from campaigns.public.access import open_listings, open_report_count, own_applications, waiting_applications

register = template.Library()


@register.inclusion_tag("public/visiting.html")
def visitor_notice(viewer: Viewer) -> Mapping[str, object]:
    return {"listing": open_listings().filter(campaign=viewer.campaign).first()}


@register.inclusion_tag("public/recruiting.html")
def recruiting(viewer: Viewer) -> Mapping[str, object]:
    listing = open_listings().filter(campaign=viewer.campaign).first()
    return {"viewer": viewer, "listing": listing, "waiting": waiting_applications([viewer])}


@register.inclusion_tag("public/applications.html")
def applications(user: User, viewers: Sequence[Viewer]) -> Mapping[str, object]:
    return {"waiting": waiting_applications(viewers), "own": own_applications(user)}


@register.inclusion_tag("public/reports_waiting.html")
def reports_waiting(user: User) -> Mapping[str, object]:
    return {"count": open_report_count(user)}
