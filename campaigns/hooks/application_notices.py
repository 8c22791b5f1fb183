"""The GMs hear of an application, and the applicant of its answer."""

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models.notifications import Notification
from accounts.notifications import Notice, Reading, describes, notify
from campaigns.access.recruiting import own_applications, waiting_applications
from campaigns.display.notices import members
from campaigns.models import Membership, Role
from campaigns.models.recruiting import Application


@receiver(post_save, sender=Application)
def application_saved(instance: Application, **signal: object) -> None:
    if instance.status != Application.Status.WAITING:
        notify([instance.user_id], "application-answered", instance.id)
        return
    gms = Membership.objects.filter(campaign=instance.listing_id, role__in=(Role.GM, Role.CO_GM))
    notify(gms.values_list("user", flat=True), "application", instance.id)


@describes("application")
def application_notice(reading: Reading, notification: Notification) -> Notice | None:
    found = waiting_applications(list(members(reading).values())).filter(id=notification.subject).first()
    if found is None:
        return None
    said = _("%(name)s would like to join") % {"name": found.user.username}
    return Notice(said, reverse("application", args=[found.listing_id, found.id]), found.listing.campaign.name)


@describes("application-answered")
def answer_notice(reading: Reading, notification: Notification) -> Notice | None:
    if (found := own_applications(reading.user).filter(id=notification.subject).first()) is None:
        return None
    accepted = found.status == Application.Status.ACCEPTED
    said = _("Your application has been accepted") if accepted else _("Your application has been declined")
    return Notice(said, found.listing.get_absolute_url(), found.listing.campaign.name)
