"""What a member keeps for themselves. Nobody else reads it, the GM included."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import Identified, User
from campaigns.models.campaigns import Campaign
from campaigns.models.posts import Post


class PrivateNote(Identified):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    title = models.CharField(max_length=120, blank=True)
    body = models.TextField()
    updated_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return f"{reverse('notes', args=[self.campaign_id])}#note-{self.id}"


class Bookmark(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    label = models.CharField(max_length=120, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "post"], name="one_bookmark_each")]
