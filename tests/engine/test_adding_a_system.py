"""A system is one folder: the one in small_systems/ is found, plays, and keeps the contract with no other change."""

import sys
from pathlib import Path

import pytest

from engine import rulebook, systems, words
from engine.scenarios import play_scenario, read_scenario
from tests.engine import test_contract

FOLDER = Path(__file__).parent / "small_systems"
SCENARIO = FOLDER / "pluck-stare.toml"


def forget_systems():
    for cached in (systems.discover, words.phrasebook, rulebook.chapters):
        cached.cache_clear()


@pytest.fixture(scope="class")
def added():
    systems.__path__.append(str(FOLDER))
    forget_systems()
    yield "pluck"
    systems.__path__.remove(str(FOLDER))
    sys.modules.pop("engine.systems.pluck", None)
    vars(systems).pop("pluck", None)
    forget_systems()


class TestTheAddedSystem(test_contract.TestEverySystem):
    @pytest.fixture
    def key(self, added):
        return added

    @pytest.fixture
    def examples(self):
        return [SCENARIO]

    def test_it_is_found_with_its_words_and_its_rules(self, key):
        assert systems.discover()[key].name.es == "Arrojo"
        assert rulebook.all_rules()["pluck.dare"].title.en == "Daring"

    def test_it_plays_a_fight_under_its_house_rules(self, key):
        played = play_scenario(read_scenario(SCENARIO.read_bytes()))
        assert played.steps[1].events[0].message.say("es") == "cat intimida a dog."


def test_without_its_folder_it_leaves_no_trace():
    assert "pluck" not in systems.discover()
    assert "pluck.name" not in words.phrasebook()
