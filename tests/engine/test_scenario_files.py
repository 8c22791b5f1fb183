"""Scenario files as editors, pasting and terminals leave them."""

import os
import subprocess
import sys

import pytest

from engine.scenarios import ScenarioError, read_scenario
from tests.engine.random_play import EXAMPLES

SAMPLE = next(path for path in EXAMPLES if path.stem == "war-siege")


@pytest.mark.parametrize("ending", [b"\r", b"\r\n"])
def test_any_line_ending_reads_the_same(ending):
    assert read_scenario(SAMPLE.read_bytes().replace(b"\n", ending)) == read_scenario(SAMPLE.read_bytes())


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (" \n", "is empty"),
        ('system =\u00a0"ryf"', "non-breaking space"),
        ('```toml\nsystem = "ryf"\n```', "Markdown fence"),
        ("format = 1\nsystem = “ryf”", "line 2.*curly quotes"),
    ],
)
def test_a_pasted_or_empty_file_is_refused_with_the_cause(written, cause):
    with pytest.raises(ScenarioError, match=cause):
        read_scenario(written.encode())


@pytest.mark.slow
def test_the_output_is_utf8_in_an_ascii_locale():
    command = [sys.executable, "-m", "tirada", "resolve", str(SAMPLE), "--json"]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "Peña Alta" in subprocess.check_output(command, env=ascii_only, cwd=SAMPLE.parents[1]).decode()
