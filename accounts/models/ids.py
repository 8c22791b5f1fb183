"""Random primary keys."""

import secrets

from django.db import models

_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789"


def random_id() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(14))


class Identified(models.Model):
    """A model with a random id, for ids that are shown outside: a sequence would count the secrets."""

    id = models.CharField(primary_key=True, max_length=14, default=random_id, editable=False)

    class Meta:
        abstract = True
