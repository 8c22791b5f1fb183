"""Where the story stands, for the home page and a campaign's."""

from collections.abc import Sequence

from django import template

from campaigns.appearance.access import Standing, standings
from campaigns.core.viewers import Viewer

register = template.Library()


@register.simple_tag
def standings_of(viewers: Sequence[Viewer]) -> dict[str, Standing]:
    return standings(viewers)


@register.inclusion_tag("appearance/standing.html")
def story_stands(viewer: Viewer, known: dict[str, Standing] | None = None) -> dict[str, Standing | None]:
    """A line with the latest scene. A page of several campaigns passes what `standings_of` found for them all."""
    found = standings([viewer]) if known is None else known
    return {"standing": found.get(viewer.campaign.id)}
