"""A fight's roster as HTML. It is built in code, as posts are: as a template it was slow."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe

from campaigns.templatetags.articles import translator
from campaigns.templatetags.play import portrait
from characters.templatetags.characters import life_bar
from combat.display.roster import PieceView
from combat.fight import Fight
from web.pages import url_for
from web.templatetags.page import icon

register = template.Library()


def badge(html: str, style: str = "") -> str:
    return f'<span class="badge {style}">{html}</span>'


@register.simple_tag(takes_context=True)
def roster(context: template.Context, pieces: Iterable[PieceView]) -> SafeString:
    renderer = _RosterRenderer(context["fight"], is_gm=context["viewer"].is_gm, blind=bool(context.get("blind")))
    return mark_safe(f'<ul class="list roster">{"".join(map(renderer.line, pieces))}</ul>')


class _RosterRenderer:
    def __init__(self, fight: Fight, *, is_gm: bool, blind: bool) -> None:
        self.encounter, self.locked, self.is_gm, self.blind = fight.encounter, fight.round.locked, is_gm, blind
        self.gettext = translator()

    def line(self, piece: PieceView) -> str:
        _, speaker, name = self.gettext, piece.speaker, escape(piece.speaker.name)
        if speaker.persona_id:
            title = f'<a class="title" href="{url_for("persona", speaker.persona_id)}">{name}</a>'
        else:
            title = f'<b class="title">{name}</b>'
        facts = [title, f'<span class="quiet">{escape(piece.state)}</span>']
        if piece.hidden:
            facts.append(badge(icon("eye-off") + " " + _("Hidden")))
        facts += (badge(escape(condition)) for condition in piece.conditions)
        facts += (*map(life_bar, piece.bars), self.orders(piece))
        body = f'{portrait(speaker)}<div class="grow">{" ".join(facts)}</div>{self.edit_link(piece)}'
        return f"<li>{body}</li>\n" if piece.active else f'<li class="down">{body}</li>\n'

    def orders(self, piece: PieceView) -> str:
        if piece.declared is None:
            return ""
        _ = self.gettext
        standing = piece.orders and not (piece.declared or piece.is_npc)
        parts = [self.progress(piece), _("Standing order:") if standing else "", escape(piece.orders)]
        if self.is_gm and piece.may_declare:
            label = _("Change the action") + ": " + escape(piece.speaker.name)
            change, url = _("Change"), url_for("declare", self.encounter.id, piece.id)
            parts.append(f'<a href="{url}" aria-label="{label}">{change}</a>')
        return f'<p class="orders">{" ".join(parts)}</p>'

    def progress(self, piece: PieceView) -> str:
        _ = self.gettext
        if piece.declared:
            return badge(icon("check") + " " + _("Declared"), "good")
        if piece.is_npc or piece.away:
            return badge(_("Default") if piece.is_npc else _("Away"))
        if self.locked:
            return badge(_("Did not declare"))
        return badge(_("Late"), "warning") if piece.late else badge(_("Not yet declared"), "accent")

    def edit_link(self, piece: PieceView) -> str:
        _, encounter = self.gettext, self.encounter
        if not (self.is_gm and encounter.running) or (self.blind and piece.side != encounter.gm_side):
            return ""
        edit, url = _("Hide, surprise, remove…"), url_for("edit-piece", encounter.id, piece.id)
        label = f"{escape(piece.speaker.name)}: {edit}"
        return f'<a class="edit" href="{url}" title="{edit}" aria-label="{label}">{icon("pencil")}</a>'
