from collections.abc import Mapping

from django import template

from campaigns.core.viewers import Viewer
from warfare.access.battles import visible_battles

register = template.Library()


@register.inclusion_tag("warfare/battles.html")
def battle_list(viewer: Viewer) -> Mapping[str, object]:
    return {"battles": visible_battles(viewer).select_related("encounter").order_by("-created_at")}
