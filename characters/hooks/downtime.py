"""Downtime's arithmetic under its post."""

from collections.abc import Sequence

from django.template.loader import render_to_string

from campaigns import extensions
from campaigns.access.viewers import Viewer
from campaigns.models import Post
from characters.access.downtime import tells_of_replanning
from characters.actions.downtime import POST_KIND
from characters.models.downtime import Downtime


def downtime_footers(viewer: Viewer, posts: Sequence[Post]) -> dict[str, str]:
    return {
        str(downtime.post_id): render_to_string(
            "characters/downtime_footer.html",
            {"downtime": downtime, "replanned": tells_of_replanning(viewer, downtime)},
        )
        for downtime in Downtime.objects.filter(post__in=posts).defer("stored_events")
    }


extensions.post_footers[POST_KIND] = downtime_footers
