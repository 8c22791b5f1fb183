"""`tirada resolve`: play a scenario file."""

import argparse
from pathlib import Path

from engine import systems
from engine.scenarios import ScenarioError, play_scenario, read_scenario
from engine.scenarios.report import report
from tirada.commands import BadInput, Subcommands, print_json


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("resolve", help="play a scenario file")
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="for the dice that the file leaves open (default 0)")
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    try:
        scenario = read_scenario(options.file.read_bytes())
        played = play_scenario(scenario, options.seed)
    except OSError as error:
        raise BadInput(f"Cannot read {options.file}: {error.strerror}.") from error
    except ScenarioError as error:
        raise BadInput(f"{options.file}: {error}") from error
    if options.json:
        print_json(played)
    else:
        rules = systems.load(scenario.system, scenario.house_rules).conflicts[scenario.conflict]
        print("\n".join(report(rules, played)))
