"""What the writer and the importer agree on."""

import re
from datetime import datetime
from typing import Literal

from msgspec import Struct

FORMAT = "tirada-campaign"
VERSION = 2
MANIFEST = "manifest.json"
# An id wherever it stands in a line: in a column, inside JSON, in a roll's address or in a picture's.
ID = re.compile(rb"(?<![a-z0-9])[a-z0-9]{14}(?![a-z0-9])")


class Manifest(Struct):
    format: str
    version: int
    edition: Literal["whole", "reader"]
    exported_at: datetime
    # How many lines each file has, by its name without ".jsonl".
    rows: dict[str, int]


def picture_entry(picture_id: str) -> str:
    return f"pictures/{picture_id}.webp"
