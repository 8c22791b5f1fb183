"""The wheel, away from the checkout, serves the demo with its static files and its Spanish."""

import os
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_wheel_serves_the_demo(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed := tmp_path / "installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {"PATH": os.environ["PATH"], "TIRADA_DATA_DIR": str(tmp_path / "data")}
    command = [sys.executable, "-m", "tirada", "serve", "--demo", "--port", str(port)]
    server = subprocess.Popen(command, cwd=installed, env=environment)

    def get(path):
        request = Request(f"http://127.0.0.1:{port}{path}", headers={"Accept-Language": "es"})
        return build_opener(ProxyHandler({})).open(request, timeout=60).read().decode()

    try:
        for _ in range(600):
            try:
                get("/healthz")
                break
            except URLError:
                assert server.poll() is None
                time.sleep(0.3)
        assert "Entrar como máster" in get("/")
        assert "--paper" in get("/static/styles.css")
        assert "El dado objetivo" in get("/rules/ryf/")
    finally:
        server.terminate()
        server.wait()
