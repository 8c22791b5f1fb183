"""Markdown tuned for fiction. A slot (two private characters round a number) stands for HTML made elsewhere."""

import re
from collections.abc import Sequence
from typing import Any

from django.utils.html import escape, format_html
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

SLOT = re.compile("\ue000([0-9]+)\ue001")
PICTURE = re.compile(r"/pictures/([a-z0-9]{14})/")
_SPACED_BOLD = re.compile(r"(?<![*\\])\*\*(?!\*)([^*\n]+)\*\*(?!\*)")


def slot(number: int) -> str:
    return f"\ue000{number}\ue001"


def to_html(text: str) -> str:
    """Slots that fall inside an address or a title are dropped, so that what fills them is never in an attribute."""
    html: str = _MARKDOWN.render(_SPACED_BOLD.sub(_tighten, text))
    return html.strip()


def is_link(address: str) -> bool:
    return bool(re.match(r"https?://|mailto:|/(?![/\\])", address, re.IGNORECASE)) and "%EE%80%80" not in address


def picture(address: str, description: str = "") -> str:
    """A picture on another site becomes a link: fetching it would tell that site who reads the post."""
    if PICTURE.fullmatch(address):
        return format_html('<img src="{}" alt="{}" loading="lazy">', address, SLOT.sub("", description))
    if is_link(address) and not SLOT.search(address):
        return format_html('<a href="{}">{}</a>', address, description or address)
    return escape(description or address)


def _tighten(bold: re.Match[str]) -> str:
    """Markdown refuses `**- Hola **`, so the spaces move outside."""
    inner = bold[1]
    return f"{' ' * inner[0].isspace()}**{inner.strip()}**{' ' * inner[-1].isspace()}" if inner.strip() else bold[0]


def _list_without_dashes(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A dash starts dialogue."""
    start = state.bMarks[line] + state.tShift[line]
    return state.src[start : start + 1] not in "-+" and list_block(state, line, end, silent)


def _multiplication(state: StateInline, silent: bool) -> bool:
    if not state.pos or not re.fullmatch(r"[\w)]\*[0-9(]|[0-9]\*d", state.src[state.pos - 1 : state.pos + 2]):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    return picture(str(tokens[index].attrs["src"]), tokens[index].content)


def _link(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    return format_html('<a href="{}">', tokens[index].attrs["href"])


def _fence(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    return format_html("<pre>{}</pre>\n", tokens[index].content)


def _heading(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """The page has its own first and second levels."""
    return "<h3>" if tokens[index].nesting == 1 else "</h3>\n"


def _build() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True, "linkify": True, "xhtmlOut": False})
    # "[Ana]: hola" is speech and not a link definition, and "&amp;" stays as typed.
    markdown.enable(["strikethrough", "linkify"]).disable(["code", "lheading", "reference", "entity"])
    markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # type: ignore[union-attr]
    markdown.validateLink = is_link  # type: ignore[method-assign,assignment]
    markdown.block.ruler.at("list", _list_without_dashes, {"alt": ["paragraph", "blockquote"]})
    markdown.inline.ruler.before("emphasis", "multiplication", _multiplication)
    rules = {"image": _image, "link_open": _link, "fence": _fence, "heading_open": _heading, "heading_close": _heading}
    for name, rule in rules.items():
        markdown.add_render_rule(name, rule)
    return markdown


_MARKDOWN = _build()
