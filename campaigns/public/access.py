"""Who reads listings, applications and reports.

Listings are for anyone, an application is for its applicant and the GMs, and reports are for administrators.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from campaigns.core.viewers import Viewer
from campaigns.models import Campaign, Membership, Role
from campaigns.models.recruiting import Application, Listing
from campaigns.models.reports import Report

ANSWERS_SHOWN_FOR = timedelta(days=7)


def _has_active_gm(campaign: str) -> Exists:
    gms = Membership.objects.filter(campaign=OuterRef(campaign), role__in=(Role.GM, Role.CO_GM), user__is_active=True)
    return Exists(gms)


def open_listings() -> QuerySet[Listing]:
    """Return the listings that have seats, newest first. Suspending a campaign's GMs takes its listing down."""
    listings = Listing.objects.filter(_has_active_gm("campaign"), seats__gt=0, campaign__ended=False)
    return listings.select_related("campaign").order_by("-opened_at", "campaign")


def public_campaigns() -> QuerySet[Campaign]:
    # Not by activity, which would tell of posts that the reader cannot see.
    return Campaign.objects.filter(_has_active_gm("id"), public=True).order_by("ended", "-created_at", "id")


def waiting_applications(viewers: Sequence[Viewer]) -> QuerySet[Application]:
    """Return the unanswered applications to those of the viewers' campaigns that they run."""
    run = [viewer.campaign.id for viewer in viewers if viewer.is_gm]
    waiting = Application.objects.filter(listing__in=run, status=Application.Status.WAITING, user__is_active=True)
    return waiting.select_related("user", "listing__campaign")


def own_applications(user: User) -> QuerySet[Application]:
    """Return the user's applications that are waiting or were answered lately, less any whose seat they have lost."""
    recent = user.applications.exclude(answered_at__lt=timezone.now() - ANSWERS_SHOWN_FOR)
    seats = Membership.objects.filter(user=user).exclude(role=Role.SPECTATOR).values("campaign")
    lost = Q(status=Application.Status.ACCEPTED) & ~Q(listing__in=seats)
    return recent.exclude(lost).select_related("listing__campaign")


def reports_for(user: User, *, settled: bool) -> QuerySet[Report]:
    """Return the waiting reports, oldest first, or the settled ones, newest first. Only administrators get any."""
    reports = Report.objects.all() if user.is_superuser else Report.objects.none()
    reports = reports.select_related("reporter", "author").prefetch_related("pictures")
    if settled:
        return reports.exclude(outcome="").order_by("-created_at")
    return reports.filter(outcome="").order_by("created_at")


def open_report_count(user: User) -> int:
    """Count the reports that wait for this user, which is none unless they are an administrator."""
    return Report.objects.filter(outcome="").count() if user.is_superuser else 0
