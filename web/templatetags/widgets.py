"""Django renders two templates for each option of a list, and a list of checks or time zones is long."""

from collections.abc import Iterable
from typing import TypedDict

from django import template
from django.forms import BoundField
from django.forms.utils import flatatt
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


class Option(TypedDict):
    value: str
    label: str
    attrs: dict[str, str | bool]


@register.simple_tag
def options(groups: Iterable[tuple[str | None, Iterable[Option], int]]) -> SafeString:
    return mark_safe("".join(_group(name, choices) for name, choices, _index in groups))


def _group(name: str | None, choices: Iterable[Option]) -> str:
    listed = "".join(map(_option, choices))
    return f'\n  <optgroup label="{conditional_escape(name)}">{listed}\n  </optgroup>' if name else listed


def _option(option: Option) -> str:
    value, label = conditional_escape(option["value"]), conditional_escape(option["label"])
    return f'\n  <option value="{value}"{flatatt(option["attrs"]) if option["attrs"] else ""}>{label}</option>'


@register.simple_tag
def worded(field: BoundField, label: str, help_text: str = "") -> str:
    """One of django-allauth's fields in this site's words, and without a placeholder that repeats them."""
    field.label, field.help_text = label, help_text
    field.field.widget.attrs.pop("placeholder", None)
    return field.as_field_group()
