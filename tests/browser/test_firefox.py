"""One short visit in Firefox ESR. Playwright drives only its own build of Firefox, so this uses Marionette."""

import json
import os
import shutil
import subprocess
import time

import pytest
from django.urls import reverse

pytestmark = pytest.mark.browser
MISSING = "Firefox is not installed, so its test is skipped. On Debian: apt-get install firefox-esr"
PREFERENCES = {
    # Any free port, which it then writes in the profile.
    "marionette.port": 0,
    "intl.accept_languages": "en",
    # The dark theme.
    "layout.css.prefers-color-scheme.content-override": 0,
    # No name is looked up, so nothing in the background reaches the network. The site is at a numeric address.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
}


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    unavailable = pytest.fail if os.environ.get("CI") else pytest.skip
    if not program:
        unavailable(MISSING)
    try:
        from marionette_driver.marionette import Marionette
    except ImportError as error:
        unavailable(f"Firefox's driver cannot be loaded, so its test is skipped: {error}")

    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (tmp_path / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(tmp_path)}) as process:
        try:
            driver = Marionette("127.0.0.1", port=port_of(tmp_path))
            driver.start_session()
            driver.timeout.implicit = 60
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


def port_of(profile):
    written = profile / "MarionetteActivePort"
    for _try in range(1200):
        if written.exists() and written.read_text():
            return int(written.read_text())
        time.sleep(0.1)
    pytest.fail("Firefox did not start.")


def test_signing_in_reading_posting_and_opening_a_roll(site, cast, firefox):
    def find(selector):
        return firefox.find_element("css selector", selector)

    ana = cast.users["ana"]
    ana.set_password("a long enough password")
    ana.save()
    cast.say(None, "The door is locked.")
    firefox.navigate(f"{site}{reverse('account_login')}?next={cast.scene.get_absolute_url()}")
    find("[name=login]").send_keys("ana")
    find("[name=password]").send_keys("a long enough password")
    find("main form button").click()
    assert find(".post.narrator .prose").text == "The door is locked."

    find("[name=body]").send_keys("I force it [[3d1]]")
    find("[value=post]").click()
    chip = find(".post button.roll")
    assert chip.text.startswith("3")
    assert chip.value_of_css_property("border-top-color") == "rgb(133, 120, 98)"
    chip.click()
    assert find(".post .roll-detail").is_displayed()
    find(".post .roll-detail .close").click()
    assert not find(".post .roll-detail").is_displayed()
