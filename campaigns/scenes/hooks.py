"""Flags the scenes in which someone has a draft, and schedules the clearing of old receipts."""

from datetime import timedelta

from campaigns.extensions import scene_flags
from campaigns.models.drafts import SavedDraft
from campaigns.scenes.actions.drafts import forget_old_receipts
from web.extensions import jobs
from web.jobs import Job

scene_flags["draft"] = lambda user_id: SavedDraft.objects.filter(user=user_id)
jobs.append(Job(forget_old_receipts, every=timedelta(hours=6)))
