"""The roll log."""

from django.db import models
from django.utils import timezone

from accounts.models import Identified, User
from campaigns.models.campaigns import Campaign
from campaigns.models.personas import Persona
from campaigns.models.posts import Post
from campaigns.models.scenes import Scene
from engine.dice import Roll
from web.stored import load


class LoggedRoll(Identified):
    """A roll in the log. It is never changed or deleted, and only its audience may widen.

    One in a scene with no post waits for its author's next.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rolls", db_index=False)
    # None for a roll made outside the story, such as starting money.
    scene = models.ForeignKey(Scene, models.RESTRICT, null=True, related_name="rolls")
    post = models.ForeignKey(Post, models.RESTRICT, null=True, related_name="rolls")
    position = models.BigIntegerField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    persona = models.ForeignKey(Persona, models.RESTRICT, null=True, related_name="+")
    # As for a post.
    by_stand_in = models.BooleanField(default=False)
    result = models.JSONField()
    format = models.PositiveSmallIntegerField(default=1)

    public = models.BooleanField(default=True)
    readers = models.ManyToManyField(Persona, related_name="+")
    # Its author knows that it was made, but only the GM sees how it went.
    blind = models.BooleanField(default=False)
    target_hidden = models.BooleanField(default=False)

    added_later = models.BooleanField(default=False)
    # It came in a file, so this site cannot vouch for its dice.
    imported = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "position"]),
            models.Index(fields=["scene", "author"], condition=models.Q(post=None), name="waiting_rolls"),
        ]

    @property
    def roll(self) -> Roll:
        return load(self.result, Roll)
