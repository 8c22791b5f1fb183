"""Reading a long campaign a little at a time, as it stood at one moment."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from django.db import connection, connections, transaction

T = TypeVar("T")
BATCH = 200


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


@contextmanager
def snapshot() -> Iterator[None]:
    """A transaction that only reads. Play goes on meanwhile, and nothing written since its start shows in it."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        connection.ensure_connection()
        # The site's usual mode takes the write lock at once.
        settings = vars(connections["default"])
        usual, settings["transaction_mode"] = settings["transaction_mode"], "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            settings["transaction_mode"] = usual
    else:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield
