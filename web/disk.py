"""A full disk: recognising it, reading on in spite of it, and leaving no half-written upload."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.db import DatabaseError

logger = logging.getLogger(__name__)
_POSTGRESQL_DISK_FULL = "53100"
# SQLite reports a spent quota, or no room for its log's index, as a failure to write.
_SQLITE_DISK_FULL = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")


def is_disk_full(error: BaseException | None) -> bool:
    """Whether an error, from a file or from either database, means that there is no room to write."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    cause = error.__cause__ if isinstance(error, DatabaseError) else None
    return (
        getattr(cause, "sqlstate", "") == _POSTGRESQL_DISK_FULL
        or getattr(cause, "sqlite_errorname", "") in _SQLITE_DISK_FULL
    )


@contextmanager
def skipped_if_disk_full() -> Iterator[None]:
    """Give up the block if the disk is full. It is for what reading writes by the way, such as a read mark.

    Put it outside any transaction, whose commit is what fails.
    """
    try:
        yield
    except DatabaseError as error:
        if not is_disk_full(error):
            raise
        logger.warning("The disk is full: %s", error)


class UploadStorage(FileSystemStorage):
    """Stores a file whole or not at all."""

    def _save(self, name: str, content: "File[Any]") -> str:
        try:
            return str(super()._save(name, content))  # type: ignore[misc]
        except OSError:
            self.delete(name)
            raise
