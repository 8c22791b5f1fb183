"""`tirada resolve`: play a scenario file."""

import argparse
from pathlib import Path

from engine import systems
from engine.scenarios import Played, Scenario, ScenarioError, play_scenario, read_scenario
from engine.scenarios.report import report
from tirada.commands import BadInput, Subcommands, print_json


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("resolve", help="play a scenario file")
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="for the dice that the file leaves open (default 0)")
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=run)


def play_file(path: Path, seed: int = 0) -> tuple[Scenario, Played]:
    """Read a scenario file and play its steps."""
    try:
        scenario = read_scenario(path.read_bytes())
        return scenario, play_scenario(scenario, seed)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    except ScenarioError as error:
        raise BadInput(f"{path}: {error}") from error


def run(options: argparse.Namespace) -> None:
    scenario, played = play_file(options.file, options.seed)
    if options.json:
        print_json(played)
    else:
        rules = systems.load(scenario.system, scenario.house_rules).conflicts[scenario.conflict]
        print("\n".join(report(rules, played)))
