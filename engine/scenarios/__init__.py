"""Scenario files: a position, what everyone does, and what should come of it. See docs/scenarios.md."""

from engine.scenarios.format import Scenario, ScenarioError, read_scenario
from engine.scenarios.playing import Played, play_scenario

__all__ = ["Played", "Scenario", "ScenarioError", "play_scenario", "read_scenario"]
