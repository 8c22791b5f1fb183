"""People travel as names. On the site that imports them, a name is text and belongs to no account."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Model

from accounts.models import User
from campaigns.models.imports import ImportedName


def name_key(model: type[Model], column: str, pk: object) -> str:
    return f"{model._meta.label_lower}.{column}.{pk}"


def imported_names(model: type[Model], column: str, rows: Sequence[Model]) -> dict[Any, str]:
    """By primary key, for those rows whose column names no account."""
    keys = {name_key(model, column, row.pk): row.pk for row in rows if getattr(row, f"{column}_id") is None}
    found = ImportedName.objects.filter(key__in=keys).values_list("key", "name") if keys else ()
    return {keys[key]: name for key, name in found}


def names_of(model: type[Model], column: str, rows: Sequence[Model]) -> dict[Any, str]:
    """By primary key: the account's name, or else the one that came with an import."""
    user_ids = {row.pk: user_id for row in rows if (user_id := getattr(row, f"{column}_id"))}
    usernames = dict(User.objects.filter(id__in=set(user_ids.values())).values_list("id", "username"))
    return {pk: usernames[user_id] for pk, user_id in user_ids.items()} | imported_names(model, column, rows)
