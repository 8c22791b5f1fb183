"""Spanish comes from locale/es/, a .po file to a feature, compiled with Babel so that no one needs gettext."""

import hashlib
import io
import os
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

from tirada.folders import ASSETS

APPS = ("web", "accounts", "campaigns", "characters", "combat", "warfare", "tirada")
_KEYWORDS = extract.DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


def _sources() -> list[Path]:
    return sorted((ASSETS / "locale" / "es").glob("*.po"))


def spanish() -> Catalog:
    merged = Catalog(fuzzy=False)
    for path in _sources():
        for entry in pofile.read_po(io.BytesIO(path.read_bytes()), abort_invalid=True):
            if entry.id and merged.get(entry.id, entry.context) is None:
                merged.add(entry.id, entry.string, context=entry.context)
    return merged


def compiled_folder(cache: Path) -> Path:
    """A locale folder for Django, compiled once for each state of the sources."""
    folder = cache / f"locale-{hashlib.sha256(b''.join(map(Path.read_bytes, _sources()))).hexdigest()[:12]}"
    target = folder / "es" / "LC_MESSAGES" / "django.mo"
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_suffix(f".{os.getpid()}")
        with draft.open("wb") as file:
            mofile.write_mo(file, spanish())
        draft.replace(target)
    return folder


def in_use() -> Catalog:
    """Every translatable string in the code and the templates, and the API's docstrings and help texts."""
    from tirada.api.reference import prose

    used = Catalog()
    for description in prose():
        used.add(description)
    for code in _code():
        for _, strings, _, context in extract.extract("python", io.BytesIO(code.encode()), _KEYWORDS):
            used.add(strings, context=context)
    return used


def _code() -> Iterator[str]:
    from django.utils.translation.template import templatize

    for app in APPS:
        yield from (path.read_text("utf-8") for path in sorted((Path(__file__).parents[1] / app).rglob("*.py")))
    for path in sorted(path for path in (ASSETS / "templates").rglob("*") if path.is_file()):
        yield "\n".join(line.strip() for line in templatize(path.read_text("utf-8")).splitlines())
