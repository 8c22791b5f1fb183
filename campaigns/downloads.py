"""Large downloads go through a temporary file, so that neither making nor sending one holds it in memory."""

import tempfile
from collections.abc import AsyncIterator, Callable
from typing import IO

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import FileResponse, HttpRequest
from django.utils.text import slugify

CHUNK = 256 * 1024


def file_name(title: str, extension: str) -> str:
    return f"{slugify(title, allow_unicode=True)[:60] or 'tirada'}.{extension}"


def download(request: HttpRequest, write: Callable[[IO[bytes]], None], name: str, content_type: str) -> FileResponse:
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
