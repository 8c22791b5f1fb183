"""Names for the copies of a template, such as "the one-eyed bandit". The words are in `epithets.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from engine.contract.story import HE, SHE

# A name's own article has a capital, as in "El Cid". An epithet's has none.
_OWN_ARTICLE = re.compile(r"(the|el|la) (?=\S)", re.IGNORECASE)
_EPITHET = re.compile(r"(the|el|la) ")


class _Words(Struct, frozen=True, forbid_unknown_fields=True):
    en: tuple[str, ...]
    es: tuple[str, ...]
    nicknames: tuple[str, ...]


@cache
def _words() -> _Words:
    return msgspec.convert(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")), _Words)


def epithets(template: str, language: str | None, pronouns: str = "", *, is_proper: bool = False) -> list[str]:
    """List every name that a copy of this template can have.

    A name with a capital after its first letter is taken to be someone's own, and so is one that `is_proper`. It keeps
    its capitals.
    """
    article = _OWN_ARTICLE.match(template)
    noun = template[article.end() :] if article else template
    is_proper = is_proper or noun[1:] != noun[1:].lower()
    if not (language and language.startswith("es")):
        return [f"the {word} {noun if is_proper else noun.lower()}" for word in _words().en]
    gender = pronouns or {"el": HE, "la": SHE}.get(article[1].lower() if article else "")
    if is_proper or gender not in (HE, SHE):
        return [f"{template} {nickname}" for nickname in _words().nicknames]
    return [f"{'el' if gender == HE else 'la'} {noun.lower()} {_agreed(word, gender)}" for word in _words().es]


def _agreed(adjective: str, gender: str) -> str:
    masculine, _, feminine = adjective.partition("|")
    return masculine if gender == HE else feminine or re.sub("o$", "a", masculine)


def as_label(name: str) -> str:
    """Give an epithet the capital that it needs where it stands alone, as in a list. Other names stay as they are."""
    return name[0].upper() + name[1:] if _EPITHET.match(name) else name


def without_article(name: str) -> str:
    article = _EPITHET.match(name)
    return name[article.end() :] if article else name
