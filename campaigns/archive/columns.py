"""A section's columns, worked out from its model: how each is written, and what it must be to be read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Annotated, Any, Literal

import msgspec
from django.db import models
from msgspec import Meta

from accounts.models import User
from campaigns.archive.sections import Row, Section
from campaigns.core.imported_names import names_of

# Short of what the databases hold, so that counters can go on counting.
LARGEST = 2_000_000_000
LONGEST_TEXT = 200_000


@dataclass(frozen=True)
class Column:
    """One column of a file: the model field behind it, and the type that an imported value must have."""

    # As the file has it.
    name: str
    kind: Literal["value", "json", "person", "reference", "references", "extra"]
    # None for an extra.
    field: Any
    type: Any


@cache
def columns_of(section: Section[Any]) -> tuple[Column, ...]:
    fields = {field.name: field for field in section.model._meta.get_fields()}
    names = [*section.columns.split(), *section.added.split()]
    return tuple(_column(name, fields.get(name), section.shapes.get(name)) for name in names)


def _column(name: str, field: Any, shape: Any) -> Column:
    if field is None:
        return Column(name, "extra", None, shape)
    if field.many_to_many:
        return Column(name, "references", field, list[str])
    if field.related_model is User:
        return Column(name, "person", field, Annotated[str, Meta(min_length=1, max_length=150)] | None)
    if isinstance(field, models.JSONField):
        return Column(name.removeprefix("stored_"), "json", field, shape | None if field.null else shape)
    plain = str if field.is_relation else shape or _type_of(field)
    return Column(name, "reference" if field.is_relation else "value", field, plain | None if field.null else plain)


def _type_of(field: Any) -> Any:
    """The type, with its limits, that msgspec checks a plain field's value against."""
    if field.choices:
        values = [value for value, _label in field.flatchoices]
        if field.blank and not field.null:
            values.append("")
        return Literal[tuple(values)]
    if isinstance(field, models.IntegerField):
        kind = field.get_internal_type()
        most = 32_000 if "Small" in kind else LARGEST
        return Annotated[int, Meta(ge=0 if "Positive" in kind else -most, le=most)]
    if isinstance(field, models.CharField | models.TextField):
        least = 1 if field.name in ("name", "title") and not field.blank else 0
        return Annotated[str, Meta(min_length=least, max_length=field.max_length or LONGEST_TEXT)]
    others = {"BooleanField": bool, "DateTimeField": Annotated[datetime, Meta(tz=True)], "DateField": date}
    return others[field.get_internal_type()]


@cache
def decoder_of(section: Section[Any]) -> msgspec.json.Decoder[Any]:
    """A decoder for a section's lines, which refuses a missing, unknown or ill-typed column."""
    columns, required = columns_of(section), len(section.columns.split())
    fields: list[Any] = [(column.name, column.type) for column in columns[:required]]
    fields += [(column.name, column.type | msgspec.UnsetType, msgspec.UNSET) for column in columns[required:]]
    return msgspec.json.Decoder(msgspec.defstruct(section.name, fields, forbid_unknown_fields=True))


def exported_rows(section: Section[Any], batch: Sequence[models.Model]) -> Iterator[Row]:
    """A batch of model instances as the rows of their file."""
    columns = columns_of(section)
    people = {c.name: names_of(section.model, c.name, batch) for c in columns if c.kind == "person"}
    linked = {c.name: _links(c.field, batch) for c in columns if c.kind == "references"}

    def value(row: models.Model, column: Column) -> object:
        if column.kind == "person":
            return people[column.name].get(row.pk)
        if column.kind == "references":
            return linked[column.name].get(row.pk, [])
        return getattr(row, column.field.attname) if column.field else None

    for row in batch:
        yield {column.name: value(row, column) for column in columns} | dict(section.on_export(row))


def link_columns(field: Any) -> tuple[Any, str, str]:
    """A many-to-many field's table, with its columns for this row and for the other."""
    return field.remote_field.through, f"{field.m2m_field_name()}_id", f"{field.m2m_reverse_field_name()}_id"


def _links(field: Any, batch: Sequence[models.Model]) -> dict[object, list[str]]:
    table, own, other = link_columns(field)
    links: dict[object, list[str]] = {}
    rows = table.objects.filter(**{f"{own}__in": [row.pk for row in batch]}).order_by("pk")
    for pk, linked in rows.values_list(own, other):
        links.setdefault(pk, []).append(linked)
    return links
