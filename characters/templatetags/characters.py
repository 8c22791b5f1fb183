"""Life bars, and the odds beside a called check."""

from collections.abc import Mapping
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from campaigns.core.viewers import Viewer, once_per_viewer
from campaigns.odds.display import OddsView
from characters.access.calls import CallView, Part, answer_odds
from characters.models import CheckAnswer
from engine.contract.sheets import Bar

register = template.Library()


@register.simple_tag
def life_bar(bar: Bar, *, labelled: bool = True) -> SafeString:
    """Draw a track such as life. It is built in code, as a template made it the slowest part of a large roster."""
    label, most = escape(bar.label.say(get_language())), bar.maximum
    limits = f'min="0" max="{most}" low="{round(most / 4)}" high="{round(most / 2)}" optimum="{most}"'
    meter = f'<meter aria-label="{label}" value="{bar.value}" {limits}></meter>'
    name = f"{label} " if labelled else ""
    value = str(bar.value).replace("-", "\N{MINUS SIGN}")
    return mark_safe(f'<span class="life"><span>{name}<b>{value}</b>/{most}</span>{meter}</span>')


@register.inclusion_tag("characters/call_odds.html")
def call_odds(viewer: Viewer, call: CallView, part: Part) -> Mapping[str, object]:
    odds = answer_odds(viewer, _answers_to(viewer, call.id)[part.id], {})
    return {"call": call, "part": part, "views": [OddsView(odds)] if odds else []}


@once_per_viewer
def _answers_to(viewer: Viewer, call_id: str) -> dict[str, CheckAnswer]:
    return CheckAnswer.objects.filter(call=call_id).select_related("call").in_bulk()
