"""Rows turned into SQL ahead of time, which is most of the work of `bulk_create`, so that no lock is held meanwhile."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db import connections
from django.db.models import Model


@dataclass(frozen=True)
class Insert:
    sql: str
    rows: list[list[Any]]

    def run(self) -> None:
        with connections["default"].cursor() as cursor:
            cursor.executemany(self.sql, self.rows)


def inserts_of(rows: Iterable[Model]) -> Iterator[Insert]:
    """One for each model. As with `bulk_create`, no signal is sent."""
    connection, by_model = connections["default"], dict[type[Model], list[Model]]()
    for row in rows:
        by_model.setdefault(type(row), []).append(row)
    for model, alike in by_model.items():
        fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
        table = connection.ops.quote_name(model._meta.db_table)
        columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
        yield Insert(
            f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})",
            [[field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields] for row in alike],
        )
