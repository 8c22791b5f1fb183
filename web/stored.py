"""Typed values in JSON columns."""

from typing import Any, TypeVar

import msgspec

from engine.values import Values

T = TypeVar("T")


def dump(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def load(stored: object, kind: type[T]) -> T:
    return msgspec.convert(stored, kind, str_keys=True)


def load_values(stored: object) -> Values:
    values: Values = msgspec.convert(stored, Values)
    return values
