"""What a board needs that the engine's state does not hold."""

from django.db import models

from campaigns.models import Picture
from combat.models.encounters import Encounter


class Backdrop(models.Model):
    """The picture under an encounter's board."""

    encounter = models.OneToOneField(Encounter, models.CASCADE, related_name="+")
    picture = models.ForeignKey(Picture, models.CASCADE, related_name="+")
