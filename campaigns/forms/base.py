from collections.abc import Iterable
from typing import Any, cast

from django import forms
from django.core.cache import caches
from django.core.cache.utils import make_template_fragment_key
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from campaigns.models import Persona


class KeptField(forms.BoundField):
    """Keeps its HTML while nothing is typed in it. For forms whose fields vary only in their choices and value."""

    def as_field_group(self) -> SafeString:
        choices = getattr(self.field, "choices", None)
        if self.form.is_bound or (choices is None and self.value()):
            return super().as_field_group()
        key = make_template_fragment_key(type(self.form).__name__, [self.name, get_language(), choices, self.value()])
        return cast(SafeString, caches["template_fragments"].get_or_set(key, super().as_field_group, None))


def prose_field(label: Any, rows: int = 4, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.Textarea({"rows": rows}), **options)


def personas_field(label: Any, personas: Iterable[Persona], **options: Any) -> forms.MultipleChoiceField:
    choices = [(persona.id, persona.name) for persona in personas]
    return forms.MultipleChoiceField(
        label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple, **options
    )
