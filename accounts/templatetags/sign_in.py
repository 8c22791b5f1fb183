from django import template
from django.forms import BoundField

register = template.Library()


@register.simple_tag
def worded(field: BoundField, label: str, help_text: str = "") -> str:
    """One of django-allauth's fields in this site's words, and without a placeholder that repeats them."""
    field.label, field.help_text = label, help_text
    field.field.widget.attrs.pop("placeholder", None)
    return field.as_field_group()
