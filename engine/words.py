"""English and Spanish text. Each folder of the engine keeps its own in a `words.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

LANGUAGES = ("en", "es")
_ARTICLES = ("the ", "el ", "la ")
_OPENING_ARTICLE = re.compile(r"(?:^|(?<=\. ))(?:t(?=he )|e(?=l )|l(?=a ))")
_CONTRACTION = re.compile(r"\b([Aa]|[Dd]e) el\b")
_CONJUNCTION = re.compile(r"(?<= )([yo])(?= \{(\w+)\})")


class Text(Struct, frozen=True, array_like=True):
    """A text in both languages."""

    en: str
    es: str

    @classmethod
    def plain(cls, text: str) -> "Text":
        """Wrap something that a person typed, which reads the same in every language."""
        return cls(text, text)

    def say(self, language: str | None) -> str:
        """Return the text in this language. English serves for any but Spanish."""
        return self.es if language and language.startswith("es") else self.en


Argument = str | int | Text


class Message(Struct, frozen=True):
    """A sentence kept as a key and arguments, so that each reader gets it in their language."""

    key: str
    arguments: dict[str, Argument] = {}

    def say(self, language: str | None) -> str:
        """Return the sentence in this language, with its arguments filled in."""
        said = {name: a.say(language) if isinstance(a, Text) else a for name, a in self.arguments.items()}
        phrase = text(self.key).say(language)
        if language and language.startswith("es"):
            phrase = _CONJUNCTION.sub(lambda found: spanish_conjunction(found[1], str(said.get(found[2], ""))), phrase)
        sentence = phrase.format_map(said)
        if not any(isinstance(name, str) and name.startswith(_ARTICLES) for name in self.arguments.values()):
            return sentence
        # An epithet, such as "the one-eyed bandit", has to be fitted into its place.
        return _OPENING_ARTICLE.sub(lambda found: found[0].upper(), contracted(sentence))

    def as_text(self) -> Text:
        return Text(self.say("en"), self.say("es"))


def contracted(spanish: str) -> str:
    """Join "a" and "de" to an epithet's article: "al tuerto". A name's own, as in "de El Cid", keeps its capital."""
    return _CONTRACTION.sub(lambda found: found[1] + "l", spanish)


def spanish_conjunction(conjunction: str, word: str) -> str:
    """Return the form that "y" or "o" takes before this word: "Luis e Inés", "Ana u Olga"."""
    changed, sound = {"y": ("e", "h?i(?![aeou])"), "o": ("u", "h?o")}.get(conjunction, (conjunction, ""))
    return changed if re.match(sound, fold(word)) else conjunction


def message(key: str, /, **arguments: Argument) -> Message:
    return Message(key, arguments)


def text(key: str) -> Text:
    """Look up a phrase by its key."""
    return phrasebook()[key]


@cache
def phrasebook() -> Mapping[str, Text]:
    """Return every phrase of the engine and its systems, by `<section>.<name>`."""
    return {
        f"{section}.{name}": Text(*pair)
        for path in data_files("words.toml")
        for section, phrases in tomllib.loads(path.read_text("utf-8")).items()
        for name, pair in phrases.items()
    }


def data_files(pattern: str) -> list[Path]:
    """Find the files of that name in the engine and its systems, always in the same order."""
    # The systems import this module, so their folders are looked up and not imported.
    systems = find_spec("engine.systems")
    assert systems and systems.submodule_search_locations
    folders = (Path(__file__).parent, *map(Path, systems.submodule_search_locations))
    return list(dict.fromkeys(path for folder in folders for path in sorted(folder.rglob(pattern))))


def fold(name: str) -> str:
    """Drop case and accents, one character for one, so that positions in the result still hold."""
    if name.isascii():
        return name.lower()
    return "".join(unicodedata.normalize("NFD", character)[0].lower()[0] for character in name)
