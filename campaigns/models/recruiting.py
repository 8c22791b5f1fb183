"""Calls for players, and applications to them."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Identified, User
from campaigns.models.campaigns import Campaign


class Listing(models.Model):
    """A campaign's call for players, shown to anyone while it has seats. It belongs to this site, not to the story."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="listing")
    pitch = models.TextField(max_length=5_000)
    seats = models.PositiveSmallIntegerField()
    opened_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("listing", args=[self.campaign_id])


class Application(Identified):
    """A request for a seat, read by its applicant and the campaign's GMs."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting for an answer")
        ACCEPTED = "accepted", _("Accepted")
        DECLINED = "declined", _("Declined")

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="applications")
    user = models.ForeignKey(User, models.CASCADE, related_name="applications")
    message = models.TextField(max_length=5_000)
    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    reply = models.TextField(max_length=2_000, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["listing", "user"], name="one_application_each")]
