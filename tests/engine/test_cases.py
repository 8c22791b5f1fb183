"""Plays every scenario under cases/ and examples/. Each holds its own expectations."""

from pathlib import Path

import pytest

from engine.rulebook import all_rules
from engine.scenarios import play_scenario, read_scenario

CASES = sorted((Path(__file__).parent / "cases").rglob("*.toml"))
EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_case_plays_as_it_expects(path):
    scenario = read_scenario(path.read_bytes())
    assert any(step.expect for step in scenario.steps)
    assert len(play_scenario(scenario).steps) == len(scenario.steps)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.parametrize("seed", range(8))
def test_an_example_plays_alike_each_time_with_any_seed(path, seed):
    scenario = read_scenario(path.read_bytes())
    assert play_scenario(scenario, seed) == play_scenario(scenario, seed)


def test_the_cases_name_every_rule_and_no_other():
    named = {rule for path in CASES for rule in read_scenario(path.read_bytes()).rules}
    assert named == set(all_rules())


def test_every_scenario_is_laid_out_to_be_read():
    for path in (*CASES, *EXAMPLES):
        lines = path.read_text("utf-8").splitlines()
        assert max(map(len, lines)) <= 120, path
        assert not any(line.startswith(("pieces =", "steps =")) for line in lines), f"{path}: use [[pieces]], [[steps]]"
