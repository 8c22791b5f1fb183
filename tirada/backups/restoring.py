"""Restoring a site from a backup."""

import shutil
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import IO, Any

import msgspec
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Field, JSONField, Model

from accounts.models import User
from tirada.backups import layout
from tirada.backups.layout import BackupError

BATCH = 500
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, ValidationError, msgspec.DecodeError)


def restore_backup(source: IO[bytes], *, replace: bool) -> layout.Manifest:
    """Replace the site with a backup, and migrate it to this version.

    The tables are replaced in one transaction, so a backup that turns out to be bad leaves them as they were.
    """
    try:
        with zipfile.ZipFile(source) as archive:
            manifest = _manifest_of(archive)
            models, uploads = layout.models_after(manifest.migrations), _uploads_in(archive)
            if not replace and _has_accounts():
                raise BackupError("This site already has accounts. Add --replace to erase it and restore over it.")
            # SQLite changes tables inside a transaction only if its foreign keys were turned off before it.
            with connection.constraint_checks_disabled(), transaction.atomic():
                _rebuild_tables(manifest.migrations)
                for model in models:
                    if _load_table(archive, model) != manifest.tables[model._meta.db_table]:
                        raise ValueError(f"{layout.member_of(model)} has the wrong number of rows")
                connection.check_constraints()
                _execute(*connection.ops.sequence_reset_sql(no_style(), models))
                _extract_uploads(archive, uploads)
    except _DAMAGE as error:
        raise BackupError(f"That is not a Tirada backup, or it is damaged: {error}") from error
    call_command("migrate", interactive=False, verbosity=0)
    return manifest


def _manifest_of(archive: zipfile.ZipFile) -> layout.Manifest:
    manifest = msgspec.json.decode(archive.read(layout.MANIFEST), type=layout.Manifest)
    if manifest.format != layout.FORMAT:
        raise BackupError(f"The backup was made by a later version of Tirada ({manifest.version}). Upgrade first.")
    if damaged := archive.testzip():
        raise ValueError(f"{damaged} fails its checksum")
    return manifest


def _uploads_in(archive: zipfile.ZipFile) -> dict[str, Path]:
    """Return where each upload goes, by its name in the zip. A path outside the uploads is refused."""
    root = Path(settings.MEDIA_ROOT).resolve()
    names = (name for name in archive.namelist() if name.startswith(layout.UPLOADS) and not name.endswith("/"))
    paths = {name: (root / name.removeprefix(layout.UPLOADS)).resolve() for name in names}
    if stray := [name for name, path in paths.items() if root not in path.parents]:
        raise ValueError(f"{stray[0]} lies outside the uploads")
    return paths


def _extract_uploads(archive: zipfile.ZipFile, uploads: dict[str, Path]) -> None:
    for name, path in uploads.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(name) as stored, path.open("wb") as file:
            shutil.copyfileobj(stored, file)


def _has_accounts() -> bool:
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


def _rebuild_tables(migrations: list[layout.Migration]) -> None:
    """Drop the site's tables, and make them again as these migrations leave them."""
    # By prefix, to take in search tables and those of other versions. Sorted, FTS5's table goes before its parts.
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs() if app.models_module))
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    for table in sorted(table for table in connection.introspection.table_names() if table.startswith(ours)):
        _execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")
    executor = MigrationExecutor(connection)
    # Naming one that another builds on would ask for that other to be undone.
    built_on = {parent.key for key in migrations for parent in executor.loader.graph.node_map[key].parents}
    executor.migrate([key for key in migrations if key not in built_on])
    if connection.vendor == "postgresql":
        # Adding a column makes its foreign key immediate, and the tables are loaded in no particular order.
        _execute("SET CONSTRAINTS ALL DEFERRED")


def _load_table(archive: zipfile.ZipFile, model: type[Model]) -> int:
    """Insert a table's rows and count them. It uses SQL, since saving models would run hooks and stamp fresh times."""
    quote = connection.ops.quote_name
    table = quote(model._meta.db_table)
    by_name = {field.attname: field for field in layout.stored_fields(model)}
    count = 0
    with archive.open(layout.member_of(model)) as member, connection.cursor() as cursor:
        fields = [by_name[name] for name in msgspec.json.decode(member.readline(), type=list[str])]
        columns = ", ".join(quote(str(field.column)) for field in fields)
        slots = ", ".join(["%s"] * len(fields))
        # A migration may have put rows there.
        cursor.execute(f"DELETE FROM {table}")
        while rows := [msgspec.json.decode(line, type=list[Any]) for line in islice(member, BATCH)]:
            prepared = [[_prepared(field, value) for field, value in zip(fields, row, strict=True)] for row in rows]
            cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({slots})", prepared)
            count += len(rows)
    return count


def _prepared(field: "Field[Any, Any]", value: object) -> Any:
    if value is None and (field.null or not isinstance(field, JSONField)):
        return None
    return field.get_db_prep_value(field.to_python(value), connection)


def _execute(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
