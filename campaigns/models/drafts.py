"""Unsent drafts, and the receipts that keep a form from acting twice."""

from django.db import models
from django.utils import timezone

from accounts.models import User
from campaigns.models.posts import Post
from campaigns.models.scenes import Scene


class SavedDraft(models.Model):
    """What one person has in a scene's composer. Nobody else reads it, the GM included."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    # A `campaigns.scenes.saved_drafts.SavedDrafts`.
    desk = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "scene"], name="one_draft_each")]


class Receipt(models.Model):
    """A form that has had its effect, so that sending it again has none. With no post, it made a roll."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    token = models.CharField(max_length=32)
    digest = models.CharField(max_length=64)
    # The loading of a page that sent it.
    writer = models.CharField(max_length=32, blank=True, default="")
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "token", "digest"], name="one_receipt_each")]
