"""The search index's rows."""

from django.db import models

from campaigns.models.campaigns import Campaign
from campaigns.models.posts import Post


class Passage(models.Model):
    """The words of a post that share one audience. Derived from the post: see `campaigns.search.index`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    position = models.BigIntegerField()
    # Blank for the open text. For a secret, its readers' ids and those of each secret around it: "a,b/a/".
    audience = models.TextField(blank=True)
    # Without case or accents, and with a space before and after each.
    words = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "position"]),
            models.Index(fields=["campaign", "audience"], condition=~models.Q(audience=""), name="secret_passages"),
        ]
