"""What writing and restoring agree on: a backup's manifest, file names and tables."""

from collections.abc import Collection
from typing import Any

import msgspec
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

FORMAT = 1
MANIFEST = "site.json"
UPLOADS = "uploads/"
Migration = tuple[str, str]


class BackupError(Exception):
    """Why a backup cannot be made or restored, for whoever runs the command."""


class Manifest(msgspec.Struct):
    format: int
    version: str
    migrations: list[Migration]
    # The number of rows, by table.
    tables: dict[str, int]


def member_of(model: type[Model]) -> str:
    """Return the name of a model's file in the zip."""
    return f"tables/{model._meta.db_table}.jsonl"


def models_after(migrations: Collection[Migration]) -> list[type[Model]]:
    """List the models to back up, as these migrations leave them.

    Sessions are left out, since a stolen backup would sign its thief in. A search index is rebuilt by `migrate`.
    """
    loader = MigrationLoader(None)
    if unknown := sorted(set(migrations) - loader.graph.nodes.keys()):
        raise BackupError(f"The data is from a later version of Tirada ({'.'.join(unknown[0])}). Upgrade first.")
    models = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return [
        model
        for model in models
        if model._meta.managed and not model._meta.proxy and model._meta.app_label != "sessions"
    ]


def stored_fields(model: type[Model]) -> "list[Field[Any, Any]]":
    return [field for field in model._meta.local_fields if field.concrete and not field.generated]
