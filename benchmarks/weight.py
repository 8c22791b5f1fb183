"""The bytes that a server sends for a scene page and each file that it links, to a browser with an empty cache."""

import gzip
import re
from collections.abc import Iterator

from benchmarks.findings import Finding, require, under
from benchmarks.run import Run
from benchmarks.server import cookie_of, serving

LINKED = re.compile(r'<(?:script[^>]* src|link rel="(?:stylesheet|manifest|icon)"[^>]* href)="(/[^"]+)"')


def measure(run: Run) -> Iterator[Finding]:
    cookie, page_url = cookie_of(run.long.player), run.long.last_page
    with serving() as server:

        def sent(url: str) -> bytes:
            with server.request(url, cookie) as response:
                require(response.status == 200, f"{url} answered {response.status}")
                return response.read()

        page = sent(page_url)
        files = [sent(url) for url in set(LINKED.findall(gzip.decompress(page).decode()))]
    require(files, "the page links no files")
    yield under(
        f"First load of a scene page, with its {len(files)} files",
        sum(map(len, [page, *files])) / 1e3,
        limit=150,
        unit="KB",
    )
