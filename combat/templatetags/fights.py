"""A round's timeline as HTML. It is built in code, as posts are: as a template it took much of a preview's time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import count, takewhile
from urllib.parse import quote

from django import template
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import get_text_list
from django.utils.translation import get_language, pgettext

from accounts.models import random_id
from campaigns.core.viewers import Viewer
from campaigns.odds.display import OddsView
from campaigns.posts.display.chips import chip
from campaigns.templatetags.articles import translator
from characters.timeline import EventLine, RollLine
from combat.access.odds import orders_odds, why_no_forecast
from combat.archive import IMPORTED
from combat.fight import Fight
from combat.models import RoundResult
from combat.templatetags.roster import badge
from engine.rounds.inputs import Declaration
from engine.rounds.state import Piece
from engine.words import spanish_conjunction
from web.pages import url_for
from web.templatetags.page import icon

register = template.Library()


@register.filter
def and_list(names: Sequence[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    conjunction = pgettext("in a list", "and")
    return get_text_list(list(names), spanish_conjunction(conjunction, names[-1]))


@register.simple_tag(takes_context=True)
def round_timeline(context: template.Context, lines: Sequence[EventLine], *, overriding: bool = False) -> SafeString:
    """The arithmetic that comes before anyone acts, which is mostly initiative, is folded away."""
    renderer = _TimelineRenderer(context["viewer"].campaign.id, context["encounter"].id if overriding else "")
    opening = list(takewhile(lambda line: line.minor, lines))
    if not 2 < len(opening) < len(lines):
        return mark_safe(renderer.listed(lines))
    _ = renderer.gettext
    opened = " open" * any(roll.override is not None for line in opening for roll in line.rolls)
    summary = _("Who goes first")
    folded = f'<details class="opening"{opened}><summary>{summary}</summary>{renderer.listed(opening)}</details>'
    return mark_safe(f"<div>{folded}{renderer.listed(lines[len(opening) :])}</div>")


class _TimelineRenderer:
    def __init__(self, campaign_id: str, overridable_fight_id: str) -> None:
        self.gettext, self.language = translator(), get_language()
        self.rules_url = url_for("campaign-rules", campaign_id)
        self.override_url = overridable_fight_id and url_for("override", overridable_fight_id)
        # A scene can have several timelines open at once.
        prefix = random_id()
        self.ids = (f"roll-{prefix}-{number}" for number in count())

    def listed(self, lines: Iterable[EventLine]) -> str:
        items = (f'<li class="{"minor" * line.minor}">{"".join(self.paragraphs(line))}</li>\n' for line in lines)
        return f'<ol class="timeline">{"".join(items)}</ol>'

    def paragraphs(self, line: EventLine) -> Iterator[str]:
        link = ""
        if rule := line.rule:
            title, url = escape(rule.title.say(self.language)), f"{self.rules_url}#{rule.name}"
            link = f'<a class="rule-link" href="{url}" title="{title}" aria-label="{title}">{icon("book-open")}</a>'
        yield f"<p>{escape(line.text)} {link}</p>"
        yield from map(self.roll, line.rolls)
        for owner, change in line.changes:
            what = escape(f"{owner} · {change.label}: {change.before}")
            yield f'<p class="change">{what} → <b>{escape(change.after)}</b></p>'

    def roll(self, line: RollLine) -> str:
        _ = self.gettext
        parts = [f'<span class="quiet">{escape(line.roller)}</span>', chip(next(self.ids), line.roll)]
        if line.roll.target is not None:
            against = _("against %(target)s") % {"target": line.roll.target}
            parts.append(f'<span class="quiet">{against}</span>')
        if self.override_url:
            override = _("Override")
            parts.append(f'<a href="{self.override_url}?roll={quote(line.address)}">{override}</a>')
        if self.override_url and line.override:
            back, value = _("Put it back"), escape(line.address)
            button = f'<button class="link" form="drop-override" name="address" value="{value}">{back}</button>'
            parts += (badge(_("Overridden"), "warning"), button)
        anchor = f' id="at-{escape(line.address)}"' if self.override_url else ""
        return f'<p class="rolled"{anchor}>{" ".join(parts)}</p>'


@register.inclusion_tag("combat/order_odds.html")
def order_odds(viewer: Viewer, fight: Fight, piece: Piece, orders: Declaration) -> Mapping[str, object]:
    return {"views": [OddsView(odds) for odds in orders_odds(viewer, fight, piece, orders)], "named": True}


@register.filter
def can_forecast(viewer: Viewer, fight: Fight) -> bool:
    return viewer.is_gm and not why_no_forecast(viewer, fight)


@register.filter
def is_imported(result: RoundResult) -> bool:
    return result.digest == IMPORTED
