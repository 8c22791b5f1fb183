"""What an imported campaign keeps of people who have no account here."""

from django.db import models
from django.urls import reverse

from campaigns.models.campaigns import Campaign, invite_token
from campaigns.models.personas import Persona


class ImportedName(models.Model):
    """Who a row's column named on the site that it came from."""

    # The model, the column and the row, joined by dots.
    key = models.CharField(primary_key=True, max_length=100)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    name = models.CharField(max_length=150)


class Claim(models.Model):
    """An invitation, good for one use, to play an imported character."""

    persona = models.OneToOneField(Persona, models.CASCADE, primary_key=True, related_name="+")
    token = models.CharField(max_length=32, unique=True, default=invite_token)
    former_player = models.CharField(max_length=150)

    def get_absolute_url(self) -> str:
        return reverse("claim", args=[self.token])
