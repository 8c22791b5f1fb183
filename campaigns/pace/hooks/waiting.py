"""Registers awaited posts as something that play waits for, the job that keeps deadlines, and suspensions."""

from accounts.extensions import on_reinstatement, on_suspension
from campaigns.extensions import scene_flags, wait_sources
from campaigns.models.pace import AwaitedPost
from campaigns.pace.access import awaited_posts
from campaigns.pace.actions.absences import follow_account
from campaigns.pace.actions.alarms import ring_alarms
from web.extensions import jobs
from web.jobs import Job

wait_sources["posts"] = awaited_posts
scene_flags["awaited_post"] = lambda user_id: AwaitedPost.objects.all()
jobs.append(Job(ring_alarms, order=10))
on_suspension.append(follow_account)
on_reinstatement.append(follow_account)
