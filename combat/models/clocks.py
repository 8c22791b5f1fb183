"""The timing of rounds."""

from django.db import models

from combat.models.rounds import Round


class RoundClock(models.Model):
    """What timed work needs to remember about a round."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="clock")
    # The deadline that the round had when its campaign was paused.
    held_deadline = models.DateTimeField(null=True)
    asked_at = models.DateTimeField(null=True)
    # It was locked in order to commit itself, and goes on doing so once its questions are answered.
    self_locked = models.BooleanField(default=False)
