"""Where the site's files are, in a checkout and in an installed wheel."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/, static/ and locale/ inside the package.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent


def data_folder() -> Path:
    """Return the folder of the database and the uploads, making it if need be."""
    folder = Path(os.environ.get("TIRADA_DATA_DIR") or platformdirs.user_data_dir("tirada")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """Return the site's secret key, made on first use. Linking it into place lets racing processes agree on one."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            try:
                os.link(draft.name, path)
            except FileExistsError:
                pass
            except OSError:  # Some file systems have no hard links.
                path.write_text(Path(draft.name).read_text())
    return path.read_text().strip()
