"""Follows the demo's links to one page of each kind, and holds it to axe and to the width of the screen."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import Resolver404, resolve

from accounts.models import User
from tirada.demo import build_demo

LINKS = "[...document.querySelectorAll('a[href]:not([download])')].map((link) => link.href)"
READERS = {
    "gm": {"viewport": {"width": 1200, "height": 800}, "locale": "en", "color_scheme": "light"},
    "player1": {"viewport": {"width": 360, "height": 740}, "locale": "es", "color_scheme": "dark"},
}


def route_of(url):
    try:
        return resolve(urlsplit(url).path).view_name
    except Resolver404:
        return None


@pytest.mark.parametrize("username", READERS)
def test_no_page_has_a_serious_accessibility_fault_or_scrolls_sideways(visit, site, username):
    build_demo()
    page, axe = visit(User.objects.get(username=username), **READERS[username]), Axe()
    waiting, known, faults = [f"{site}/"], {"home", None}, []
    while waiting:
        url = waiting.pop(0)
        if "text/html" not in page.request.get(url).headers["content-type"]:
            continue
        page.goto(url)
        for found in axe.run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                faults.append(f"{route_of(url)}: {found['id']} at {found['nodes'][0]['html'][:140]}")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append(f"{route_of(url)}: scrolls sideways")
        for link in page.evaluate(LINKS):
            if link.startswith(site) and route_of(link) not in known:
                known.add(route_of(link))
                waiting.append(link)
    assert len(known) > 30
    assert not faults, "\n".join(faults)
