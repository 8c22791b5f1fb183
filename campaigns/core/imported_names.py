"""The names of people in imported campaigns.

An export holds names and no accounts. On the site that imports it, a name is text and belongs to nobody.
"""

from collections.abc import Sequence
from typing import Any

from django.db.models import Model

from accounts.models import User
from campaigns.models.imports import ImportedName


def name_key(model: type[Model], column: str, pk: object) -> str:
    """Return the `ImportedName` key for one column of one row."""
    return f"{model._meta.label_lower}.{column}.{pk}"


def imported_names(model: type[Model], column: str, rows: Sequence[Model]) -> dict[Any, str]:
    """Return the imported names, by primary key, of those rows whose column names no account."""
    keys = {name_key(model, column, row.pk): row.pk for row in rows if getattr(row, f"{column}_id") is None}
    found = ImportedName.objects.filter(key__in=keys).values_list("key", "name") if keys else ()
    return {keys[key]: name for key, name in found}


def names_of(model: type[Model], column: str, rows: Sequence[Model]) -> dict[Any, str]:
    """Return whom each row's column names, by primary key: an account's name, or else an imported one."""
    user_ids = {row.pk: user_id for row in rows if (user_id := getattr(row, f"{column}_id"))}
    usernames = dict(User.objects.filter(id__in=set(user_ids.values())).values_list("id", "username"))
    return {pk: usernames[user_id] for pk, user_id in user_ids.items()} | imported_names(model, column, rows)
