from django.db.models import QuerySet

from accounts.models import User
from campaigns.models.reports import Report


def reports_for(user: User, *, settled: bool) -> QuerySet[Report]:
    """For administrators alone: those that wait, oldest first, or those settled, newest first."""
    reports = Report.objects.all() if user.is_superuser else Report.objects.none()
    reports = reports.select_related("reporter", "author").prefetch_related("pictures")
    if settled:
        return reports.exclude(outcome="").order_by("-created_at")
    return reports.filter(outcome="").order_by("created_at")
