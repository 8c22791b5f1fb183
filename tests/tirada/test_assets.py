import io
import re

import pytest
import requests
from django.contrib.staticfiles.views import serve
from django.urls import reverse
from PIL import Image

from tirada.folders import ASSETS


@pytest.fixture
def fetch(site):
    with requests.Session() as session:
        session.trust_env = False
        yield lambda path: session.get(site + path, timeout=20)


def test_a_page_links_compressed_files_that_a_browser_keeps_until_they_change(fetch):
    linked = re.findall(r'"(/static/[^"]+\.(?:css|js)\?v=\w+)"', fetch("/").text)
    assert len(linked) >= 4
    for reply in map(fetch, linked):
        assert (reply.status_code, reply.headers["Content-Encoding"]) == (200, "gzip")
        assert "max-age=31536000" in reply.headers["Cache-Control"]
    assert fetch("/static/missing.css").status_code == 404


def test_the_manifest_is_linked_and_its_icons_have_the_sizes_it_gives(fetch):
    assert reverse("manifest") in fetch("/").text
    manifest = fetch(reverse("manifest")).json()
    assert manifest["display"] == "standalone"
    assert {"192x192", "512x512"} <= {icon["sizes"] for icon in manifest["icons"]}
    for icon in manifest["icons"]:
        assert "{}x{}".format(*Image.open(io.BytesIO(fetch(icon["src"]).content)).size) == icon["sizes"]


def test_the_one_stylesheet_holds_every_file_of_styles_with_the_lowest_first(fetch):
    assert re.findall(r'rel="stylesheet" href="([^"?]+)', fetch("/").text) == ["/static/styles.css"]
    joined = fetch("/static/styles.css").content
    places = {path.stem: joined.find(path.read_bytes()) for path in (ASSETS / "static" / "css").glob("*.css")}
    assert [name for name, place in places.items() if place < 0] == []
    assert places["theme"] < places["forms"] < places["posts"] < places["combat"] < places["warfare"]


def test_django_s_development_server_finds_the_same_stylesheet(fetch, rf):
    served = serve(rf.get("/static/styles.css"), "styles.css", insecure=True)
    assert (served["Content-Type"], served.getvalue()) == ("text/css", fetch("/static/styles.css").content)
    served.close()
