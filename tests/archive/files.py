"""Exports as plain data, to read and to tamper with."""

import io
import json
import zipfile

from campaigns.archive.exporting import write_export
from campaigns.archive.importing import Import
from campaigns.core.viewers import viewer_of
from tests.factories import UserFactory


def exported(viewer):
    write_export(viewer, file := io.BytesIO())
    return file.getvalue()


def entries(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def rows(content, section):
    return [json.loads(line) for line in entries(content)[f"{section}.jsonl"].splitlines()]


def tampered(content, section, **columns):
    """With these columns changed in the section's first line, or in the manifest. A function gets the old value."""
    files, name = entries(content), "manifest.json" if section == "manifest" else f"{section}.jsonl"
    first, *others = [files[name]] if section == "manifest" else files[name].splitlines()
    row = json.loads(first)
    row |= {column: value(row[column]) if callable(value) else value for column, value in columns.items()}
    return zipped(files | {name: b"\n".join([json.dumps(row).encode(), *others])})


def imported(content):
    """The new campaign's GM."""
    user = UserFactory()
    return viewer_of(user, Import(user, io.BytesIO(content)).run())
