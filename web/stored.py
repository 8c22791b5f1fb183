"""Typed values in JSON columns."""

from typing import Any, TypeVar

import msgspec

from engine.values import Values

T = TypeVar("T")


def dump(value: object) -> Any:
    """Turn a struct, or anything else that msgspec encodes, into the plain data that a JSON column takes."""
    return msgspec.json.decode(msgspec.json.encode(value))


def load(stored: object, kind: type[T]) -> T:
    """Read plain data back as a `kind`. Raises `msgspec.ValidationError` if it does not fit."""
    return msgspec.convert(stored, kind, str_keys=True)


def load_values(stored: object) -> Values:
    """Read plain data back as the values of a sheet or a form, by field key."""
    values: Values = msgspec.convert(stored, Values)
    return values
