"""Handouts and lore pages."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Identified
from campaigns.markup.segments import Document
from campaigns.models.campaigns import Campaign
from campaigns.models.personas import Persona
from campaigns.models.pictures import Picture
from web.stored import load


class HandoutKind(models.TextChoices):
    HANDOUT = "handout", _("Handout")
    LORE = "lore", _("Lore page")


class Handout(Identified):
    """A page that the GM writes outside any scene."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="handouts")
    kind = models.CharField(max_length=8, choices=HandoutKind, default=HandoutKind.HANDOUT)
    title = models.CharField(max_length=120)
    body = models.TextField(blank=True)
    segments = models.JSONField()
    gm_notes = models.TextField(blank=True)
    pictures = models.ManyToManyField(Picture, related_name="handouts")
    # If it is not public, it is for the GM and the players of its readers.
    public = models.BooleanField(default=False)
    readers = models.ManyToManyField(Persona, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("handout", args=[self.id])

    @property
    def document(self) -> Document:
        return load(self.segments, Document)
