"""Fights that were ended between rounds."""

from django.db import models

from campaigns.models import Post
from combat.models.encounters import Encounter
from engine.rounds.events import Event
from web.stored import load


class Ending(models.Model):
    """What ending a fight between rounds did, kept so that it can be undone. A last round's result holds its own."""

    encounter = models.OneToOneField(Encounter, models.CASCADE, related_name="+")
    post = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="+")
    stored_events = models.JSONField()
    format = models.PositiveSmallIntegerField(default=1)

    @property
    def events(self) -> tuple[Event, ...]:
        return load(self.stored_events, tuple[Event, ...])
