"""Where the apps above add to characters. They register here at start-up, from their `hooks`."""

from collections.abc import Callable, Iterable

from campaigns.models import Campaign

# Each gives the ids of the personas whose sheets it has tied up, as a running fight does.
engagements: list[Callable[[Campaign], Iterable[str]]] = []


def engaged_in(campaign: Campaign) -> set[str]:
    """Return the ids of the personas whose sheets are tied up."""
    return {persona_id for find in engagements for persona_id in find(campaign)}
