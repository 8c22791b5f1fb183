"""Where faces come from: secure randomness for posts, a script for tests, a keyed secret for rounds."""

import hmac
import json
import os
from collections.abc import Iterable, Sequence
from typing import Protocol

from engine.dice.errors import DiceError

_SPAN = 1 << 64


class Dice(Protocol):
    def draw(self, low: int, high: int) -> int:
        """Draw one face from `low` to `high`, both included."""


class RoundDice(Protocol):
    def at(self, address: str) -> Dice:
        """Return the dice for one roll, which owe nothing to any other roll."""


def _face(entropy: bytes, low: int, high: int) -> int | None:
    """Turn random bytes into a face, or into None for the few values that would favour the low faces."""
    sides, value = high - low + 1, int.from_bytes(entropy[:8])
    return low + value % sides if value < _SPAN - _SPAN % sides else None


class SecureDice:
    """Dice drawn from the operating system's randomness."""

    def draw(self, low: int, high: int) -> int:
        while (face := _face(os.urandom(8), low, high)) is None:
            pass
        return face


class ScriptedDice:
    """Dice that show the given faces in order, and raise `DiceError` where those do not fit the roll."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces: Sequence[int] = tuple(faces)
        self._used = 0

    def draw(self, low: int, high: int) -> int:
        if self._used == len(self._faces):
            raise DiceError("too-few-faces", given=len(self._faces))
        face = self._faces[self._used]
        if not low <= face <= high:
            raise DiceError("impossible-face", face=face, low=low, high=high)
        self._used += 1
        return face

    def check_all_used(self) -> None:
        if self._used < len(self._faces):
            raise DiceError("too-many-faces", given=len(self._faces), used=self._used)


class KeyedDice:
    """Repeatable dice: each is an HMAC of the secret, its roll's address and its place in the roll."""

    def __init__(self, secret: bytes, address: str = "") -> None:
        self._secret, self._address, self._index = secret, address, 0

    def at(self, address: str) -> "KeyedDice":
        return KeyedDice(self._secret, address)

    def draw(self, low: int, high: int) -> int:
        attempt, face = 0, None
        while face is None:
            key = json.dumps([self._address, self._index, attempt]).encode()
            face = _face(hmac.digest(self._secret, key, "sha256"), low, high)
            attempt += 1
        self._index += 1
        return face
