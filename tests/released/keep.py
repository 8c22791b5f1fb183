"""`python -m tests.released.keep` keeps this version's demo, as a backup and as exports, for later versions."""

import json
import os
import tempfile
from importlib.metadata import version
from pathlib import Path

from tirada.cli import main
from tirada.commands import start_django

if __name__ == "__main__":
    kept = Path(__file__).with_name(version("tirada"))
    kept.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TIRADA_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        start_django()
        from tests.released.inside import build_and_export

        facts = json.dumps(build_and_export(kept), indent=1, ensure_ascii=False, sort_keys=True)
        (kept / "facts.json").write_text(facts + "\n", "utf-8")
        raise SystemExit(main(["backup", str(kept / "backup.zip")]))
