"""A system's fields and values, as the API gives and takes them."""

from typing import Any

import msgspec
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from engine.values import Values
from engine.words import Message, Text
from web.api.base import Shape
from web.stored import dump, load_values


class Words(s.CharField):
    """The engine's words, in the caller's language."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, **options)

    def to_representation(self, value: Text | Message | str | int) -> str:
        return value.say(get_language()) if isinstance(value, Text | Message) else str(value)


@extend_schema_field({"type": "object", "additionalProperties": {}})
class ValuesField(s.Field[Values, Any, Any, Any]):
    """Values by field key: whole numbers, text, flags, and tables as lists of rows."""

    def to_internal_value(self, data: Any) -> Values:
        try:
            values = load_values(dump(data))
        except (msgspec.MsgspecError, TypeError, ValueError, OverflowError) as error:
            said = _("Values are whole numbers, text, true or false, or lists of rows of those.")
            raise s.ValidationError(said) from error
        if "\\u0000" in msgspec.json.encode(values).decode().replace("\\\\", ""):
            raise s.ValidationError(_("Text cannot hold a null character."))
        return values

    def to_representation(self, value: Values) -> Any:
        return dump(value)


class Option(Shape):
    value = s.CharField(allow_blank=True)
    label = Words()  # type: ignore[assignment]


class Column(Shape):
    key = s.CharField()
    label = Words()  # type: ignore[assignment]
    kind = s.CharField()
    minimum = s.IntegerField(allow_null=True)
    maximum = s.IntegerField(allow_null=True)
    choices = Option(many=True)
    editor = s.CharField(help_text="Who may change it besides the GM: player, creation (until approval) or gm.")
    rule = s.CharField(allow_blank=True)


class DescribedField(Column):
    columns = Column(many=True)


class FieldGroup(Shape):
    key = s.CharField()
    label = Words()  # type: ignore[assignment]
    members = DescribedField(many=True, source="fields")


class Problem(Shape):
    field = s.CharField(allow_blank=True)
    rule = s.CharField(allow_blank=True)
    message = Words()
