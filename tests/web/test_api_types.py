"""An operation's annotations say what its shapes say. mypy cannot see that, since shapes are read as the site runs."""

from datetime import datetime
from typing import get_origin, get_type_hints, is_typeddict

import pytest
from django.apps import apps
from django.http import HttpResponseBase
from rest_framework import serializers as s

from campaigns.core.described.api import ValuesField
from engine.values import Values
from web.api.base import Sent
from web.api.routes import Page
from web.features import FeaturesConfig

OPERATIONS = [
    operation
    for app in apps.get_app_configs()
    if isinstance(app, FeaturesConfig)
    for module in app.modules("api")
    if hasattr(module, "api")
    for operation in module.api.operations
]
WITH_TYPED_BODY = [each for each in OPERATIONS if is_typeddict(get_type_hints(each.function).get("sent"))]
SIMPLE_FIELDS = {
    s.BooleanField: bool,
    s.IntegerField: int,
    s.FloatField: float,
    s.CharField: str,
    s.ChoiceField: str,
    s.DateTimeField: datetime,
    ValuesField: Values,
}


def type_of(field):
    if isinstance(field, s.ListField):
        kind = list[type_of(field.child)]
    elif isinstance(field, s.DictField):
        kind = dict[str, type_of(field.child)]
    else:
        kind = next(kind for base, kind in SIMPLE_FIELDS.items() if isinstance(field, base))
    return kind | None if field.allow_null else kind


@pytest.mark.parametrize("operation", WITH_TYPED_BODY, ids=lambda operation: operation.function.__name__)
def test_a_typed_body_has_the_keys_and_types_of_its_shape(operation):
    body = get_type_hints(operation.function)["sent"]
    fields = operation.takes().fields
    assert get_type_hints(body) == {name: type_of(field) for name, field in fields.items()}
    always_there = {name for name, field in fields.items() if field.required or field.default is not s.empty}
    assert body.__required_keys__ == (set() if operation.partial else always_there)


def test_every_operation_is_annotated_with_what_it_takes_and_gives():
    assert WITH_TYPED_BODY
    for operation in OPERATIONS:
        hints = get_type_hints(operation.function)
        for parameter, shape in (("sent", operation.takes), ("asked", operation.asks)):
            if shape:
                assert hints[parameter] == Sent or is_typeddict(hints[parameter]), operation
        returned = hints["return"]
        if operation.downloads:
            assert returned is HttpResponseBase, operation
        elif operation.lists:
            assert returned is Page or get_origin(returned) in (list, tuple), operation
        elif operation.gives:
            assert returned not in (object, type(None)), operation
        else:
            assert returned is type(None), operation
