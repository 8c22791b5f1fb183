"""Queries built once and run with different values: Django takes far longer to build one than a database to run it.

    @prepared
    def latest(scene_id: str, *, limit: int) -> QuerySet[Post]:
        return Post.objects.filter(scene=scene_id).order_by("-position")[:limit]

Positional arguments are values: a string, a 64-bit integer, or a collection of strings. The function is given stand-ins
for them, so it may only hand them to filters. Each choice of keyword arguments, and each size of a collection, gets a
query of its own. Only the SQL is kept, and never a row.
"""

import secrets
from collections.abc import Callable, Hashable
from copy import copy
from functools import lru_cache, wraps
from itertools import count
from typing import Any, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connections
from django.db.models import QuerySet

P = ParamSpec("P")
Row = TypeVar("Row")

_STAND_IN = f"stand-in-{secrets.token_hex(8)}-"
# It must fit a 32-bit column: on PostgreSQL, Django drops a comparison with a number that its column cannot hold.
_FIRST_NUMBER = 2**30 + secrets.randbits(29)
# Of an argument: `str`, `int`, or how many strings it holds.
_Kind = type | int


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    @lru_cache(maxsize=256)
    def statement(kinds: tuple[_Kind, ...], options: tuple[tuple[str, Hashable], ...]) -> _Statement:
        return _Statement(build, kinds, dict(options))

    @wraps(build)
    def run(*arguments: Any, **options: Any) -> list[Row]:
        kinds = tuple(str if isinstance(a, str) else int if isinstance(a, int) else len(a) for a in arguments)
        values = [value for a in arguments for value in ((a,) if isinstance(a, str | int) else a)]
        return statement(kinds, tuple(options.items())).rows(values)

    return run


class _Statement:
    def __init__(self, build: Callable[..., QuerySet[Any, Any]], kinds: tuple[_Kind, ...], options: Any) -> None:
        numbers = count()
        places: dict[object, int] = {}

        def stand_in(kind: _Kind) -> object:
            if isinstance(kind, int):
                return [stand_in(str) for _ in range(kind)]
            place = next(numbers)
            places[value := _FIRST_NUMBER + place if kind is int else f"{_STAND_IN}{place}"] = place
            return value

        self.queryset = build(*map(stand_in, kinds), **options)
        self.compiler = self.queryset.query.get_compiler(self.queryset.db)
        try:
            self.sql, constants = self.compiler.as_sql()
        except EmptyResultSet:
            self.sql, constants = "", ()
        self.parameters = [(places.get(constant), constant) for constant in constants]
        if any(place is None and _STAND_IN in str(constant) for place, constant in self.parameters):
            raise TypeError(f"{build.__name__} alters a value before it reaches the database")

    def rows(self, values: list[object]) -> list[Any]:
        if not self.sql:
            return []
        parameters = tuple(constant if place is None else values[place] for place, constant in self.parameters)
        # Copies, since other threads are running the same statement on connections of their own.
        compiler, queryset = copy(self.compiler), self.queryset.all()
        vars(compiler).update(connection=connections[queryset.db], as_sql=lambda: (self.sql, parameters))
        vars(queryset.query).update(get_compiler=lambda *arguments, **options: compiler)
        return list(queryset)
