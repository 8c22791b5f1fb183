"""The rules reference, read from the `rules.toml` beside the code that plays each rule."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

from engine import systems
from engine.words import Text


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    title: Text
    text: Text
    # Choices made where the published game is silent or contradicts itself.
    rulings: tuple[Text, ...] = ()
    # What the source needs but leaves out, taken from public summaries of the published game.
    filled_in: tuple[Text, ...] = ()


class Chapter(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: Text
    rules: tuple[Rule, ...]


@cache
def chapters(system: str) -> tuple[Chapter, ...]:
    """Return a system's own chapters, then those on rounds, which every system shares."""
    own = sorted(systems.folder(system).rglob("rules.toml"), key=lambda path: (len(path.parts), path))
    return tuple(
        chapter
        for path in (*own, Path(__file__).parent / "rounds" / "rules.toml")
        for chapter in msgspec.convert(tomllib.loads(path.read_text("utf-8"))["chapters"], tuple[Chapter, ...])
    )


def all_rules() -> Mapping[str, Rule]:
    """Return the rules of every system, by name."""
    return {rule.name: rule for key in systems.discover() for chapter in chapters(key) for rule in chapter.rules}
