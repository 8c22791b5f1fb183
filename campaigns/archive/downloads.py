"""Large downloads go through a temporary file, so that neither making nor sending one holds it in memory."""

import tempfile
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import IO

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import FileResponse, HttpRequest
from django.utils.text import slugify

from campaigns.archive.book.epub import MEDIA_TYPE, write_epub
from campaigns.archive.book.printable import write_printable
from campaigns.archive.book.xhtml import BookChoices
from campaigns.archive.exporting import write_export
from campaigns.core.viewers import Viewer

# By file extension: what writes the book, and its content type.
BINDINGS = {"epub": (write_epub, MEDIA_TYPE), "html": (write_printable, "text/html; charset=utf-8")}

CHUNK = 256 * 1024


def export_download(request: HttpRequest, viewer: Viewer) -> FileResponse:
    return download(request, partial(write_export, viewer), file_name(viewer.campaign.name, "zip"), "application/zip")


def book_download(request: HttpRequest, viewer: Viewer, binding: str, options: BookChoices) -> FileResponse:
    write, content_type = BINDINGS[binding]
    return download(request, partial(write, viewer, options), file_name(viewer.campaign.name, binding), content_type)


def file_name(title: str, extension: str) -> str:
    return f"{slugify(title, allow_unicode=True)[:60] or 'tirada'}.{extension}"


def download(request: HttpRequest, write: Callable[[IO[bytes]], None], name: str, content_type: str) -> FileResponse:
    """Answer with an attachment, whose contents `write` puts in the file that it is given."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    write(file)
    file.seek(0)
    response = FileResponse(file, as_attachment=True, filename=name, content_type=content_type)
    response["Cache-Control"] = "private, no-store"
    if isinstance(request, ASGIRequest):
        # ASGI would read a synchronous stream whole before sending any of it.
        response.streaming_content = _chunks(file)
    return response


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    while chunk := await sync_to_async(file.read, thread_sensitive=False)(CHUNK):
        yield chunk
