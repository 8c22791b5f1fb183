"""Administrators hear of a report, for as long as it is unsettled."""

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models.notifications import Notification
from accounts.notifications import Notice, Reading, describes
from campaigns.models.reports import Report


@describes("report")
def report(reading: Reading, notification: Notification) -> Notice | None:
    if reading.user.is_superuser and Report.objects.filter(id=notification.subject, outcome="").exists():
        return Notice(_("A post has been reported"), reverse("site-reports"))
    return None
