from functools import cache

from django import template
from django.conf import settings
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from accounts.extensions import fillers

register = template.Library()


@register.simple_tag(takes_context=True)
def place(context: template.Context, name: str, *subjects: object) -> SafeString:
    return format_html_join("", "{}", ((filler(context["request"], *subjects),) for _, filler in fillers[name]))


@register.simple_tag
def icon(name: str) -> SafeString:
    return _icon(name)


@cache
def _icon(name: str) -> SafeString:
    return mark_safe(lucide(name, size=18, aria_hidden="true", **{"class": "icon"}))


@register.simple_tag
def is_demo() -> bool:
    return bool(settings.DEMO)


@register.simple_tag
def mail_works() -> bool:
    return bool(settings.MAIL_WORKS)
