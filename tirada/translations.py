"""Spanish comes from locale/es/, a .po file to a feature, compiled with Babel so that no one needs gettext."""

import hashlib
import io
import os
import re
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

from tirada.features import APPS, feature_names
from tirada.folders import ASSETS

# Template folders whose names django-allauth chose, and the feature that each belongs to.
_BORROWED_FOLDERS = {"account": "sign_up", "allauth": "sign_up"}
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
                home = [(f"locale/es/{path.name}", 0)]
                merged.add(entry.id, entry.string, context=entry.context, locations=home)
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
    """Collect every translatable string in the code, the templates and the API's reference.

    An entry's one location is the file that it belongs in: that of the lowest feature that uses it.
    """
    from tirada.api.reference import prose

    used, descriptions = Catalog(), set(prose())
    for feature, codes in _code_by_feature().items():
        home = [(f"locale/es/{feature}.po", 0)]
        for code in codes:
            for _, strings, _, context in extract.extract("python", io.BytesIO(code.encode()), _KEYWORDS):
                if used.get(strings, context) is None:
                    used.add(strings, context=context, locations=home)
        # Spacing and quotes are ignored, since a docstring or a help text may be written over several lines.
        written = _letters("".join(codes))
        for description in descriptions:
            if description and description not in used and (feature == "tirada" or _letters(description) in written):
                used.add(description, locations=home)
    return used


def _letters(text: str) -> str:
    return re.sub(r"""[\s"'\\]+""", "", text)


def _code_by_feature() -> dict[str, list[str]]:
    """Read each feature's modules and templates as Python, lowest feature first."""
    from django.utils.translation.template import templatize

    code: dict[str, list[str]] = {}
    for app in APPS:
        names, root = feature_names(app), Path(__file__).parents[1] / app
        code |= {name: [] for name in names}
        for path in sorted(root.rglob("*.py")):
            folder = path.relative_to(root).parts[0]
            # What an app's features share, such as its models, goes with the first of them.
            code[folder if folder in names else names[0]].append(path.read_text("utf-8"))
    for path in sorted(path for path in (ASSETS / "templates").rglob("*") if path.is_file()):
        folder = path.relative_to(ASSETS / "templates").parts[0]
        feature = folder if folder in code else _BORROWED_FOLDERS.get(folder, "web")
        code[feature].append("\n".join(line.strip() for line in templatize(path.read_text("utf-8")).splitlines()))
    return code
