from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.models import Persona


def prose_field(label: Any, rows: int = 4, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.Textarea({"rows": rows}), **options)


def personas_field(label: Any, personas: Iterable[Persona], **options: Any) -> forms.MultipleChoiceField:
    choices = [(persona.id, persona.name) for persona in personas]
    return forms.MultipleChoiceField(
        label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple, **options
    )
