"""Timed work in real processes, on a database of their own."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

MENTION = """
from accounts.models import User
from campaigns.scenes.actions.scenes import create_scene
from tirada.demo.table import Table
ana, luis = (User.objects.get_or_create(username=name, email=f"{name}@example.org")[0] for name in ("ana", "luis"))
game = Table(ana, luis, luis).campaign("The Mill", "ryf", "en", "")
game.say(create_scene(game.gm, title="The yard"), None, "@luis")
"""


@pytest.mark.slow
def test_serve_does_the_timed_work_unless_it_is_left_to_a_worker(smtp, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {"PATH": os.environ["PATH"], "TIRADA_DATA_DIR": str(tmp_path)}
    environment["EMAIL_URL"] = f"smtp://127.0.0.1:{smtp.port}"

    def start(*arguments):
        command = [sys.executable, "-m", "tirada", *arguments]
        return subprocess.Popen(command, env=environment, cwd=Path(__file__).parents[2])

    def until(condition):
        for _ in range(600):
            if condition():
                return True
            time.sleep(0.2)
        return False

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def mails_after(running, ready):
        try:
            assert until(ready)
        finally:
            running.terminate()
            running.wait(60)
        return len(smtp.to("luis"))

    def mention():
        assert start("manage", "shell", "-v0", "-c", MENTION).wait() == 0

    assert start("worker", "--once").wait() == 2
    assert start("manage", "migrate", "-v0").wait() == 0
    mention()
    assert mails_after(start("serve", "--port", str(port), "--no-worker"), listening) == 0
    assert mails_after(start("serve", "--port", str(port)), lambda: smtp.to("luis")) == 1
    assert f"http://127.0.0.1:{port}/posts/" in smtp.to("luis")[0].get_body(["plain"]).get_content()
    mention()
    worker = start("worker")
    assert (mails_after(worker, lambda: len(smtp.to("luis")) == 2), worker.returncode) == (2, 0)
