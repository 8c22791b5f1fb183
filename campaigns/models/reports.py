"""Reports of posts to the site's administrators."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Identified, User
from campaigns.models.pictures import Picture
from campaigns.models.posts import Post


class Report(Identified):
    """A post as its reporter saw it, which is all that an administrator gets. No later edit changes it."""

    class Outcome(models.TextChoices):
        DISMISSED = "dismissed", _("Dismissed")
        REMOVED = "removed", _("Post removed")

    post = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="+")
    reporter = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    reason = models.TextField(max_length=2_000)
    campaign_name = models.CharField(max_length=120)
    speaker = models.CharField(max_length=150)
    text = models.TextField()
    pictures = models.ManyToManyField(Picture, related_name="+")
    outcome = models.CharField(max_length=9, choices=Outcome, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
