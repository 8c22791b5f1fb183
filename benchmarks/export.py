"""The GM downloads a huge campaign from a server that has done nothing else."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator

from django.urls import reverse

from benchmarks.findings import Finding, require, under
from benchmarks.run import HUGE, Run
from benchmarks.server import cookie_of, serving
from benchmarks.stories import PROSE


def measure(run: Run) -> Iterator[Finding]:
    game = run.huge.game
    url, cookie = reverse("export", args=[game.campaign.id]), cookie_of(game.table.gm)
    with serving() as server, server.request(url, cookie) as response, tempfile.TemporaryFile() as file:
        require(response.status == 200, f"the export answered {response.status}")
        shutil.copyfileobj(response, file)
        peak, unpacked = server.peak_megabytes(), sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
    require(unpacked > HUGE * len(PROSE), "the export is too small to hold every post")
    yield under(
        f"Exporting {HUGE:,} posts ({unpacked / 1e6:.0f} MB unpacked): the server's peak", peak, limit=300, unit="MB"
    )
