"""A person's unsent writing in one scene, and which version wins when two of their pages disagree."""

import hashlib
import secrets
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

MAX_SET_ASIDE = 10
POST_FIELDS = ("body", "notes", "speaker", "audience", "recipients")

# The composer's fields by name, as a browser sends them.
Entries = dict[str, list[str]]


def new_token() -> str:
    return secrets.token_hex(12)


def _digest(content: object) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()


class Version(Struct, frozen=True):
    """The composer's contents at one moment."""

    entries: Entries
    edited_at: datetime
    # Each loading of a page is a writer, and counts its own edits.
    writer: str
    count: int
    # Spent by posting.
    token: str

    @property
    def stamp(self) -> str:
        return f"{self.writer}-{self.count}"

    def entry(self, name: str) -> str:
        return next(iter(self.entries.get(name, ())), "")

    @property
    def body(self) -> str:
        return self.entry("body")

    @property
    def notes(self) -> str:
        return self.entry("notes")

    @property
    def has_text(self) -> bool:
        return bool(self.body.strip() or self.notes.strip())

    @property
    def digest(self) -> str:
        """A hash of what would be posted, which leaves out the roll form."""
        return _digest([self.entries.get(name, []) for name in POST_FIELDS])

    @property
    def roll_entries(self) -> dict[str, str]:
        return {name: self.entry(name) for name in sorted(self.entries) if name not in POST_FIELDS}

    @property
    def roll_digest(self) -> str:
        return _digest(self.roll_entries)

    def includes(self, other: "Version") -> bool:
        """Whether all of the other's text is in this one, so that dropping the other loses nothing."""
        return other.body.strip() in self.body and other.notes.strip() in self.notes


class SavedDrafts(Struct, frozen=True):
    """One person's draft in one scene, and its rival versions. Each change returns a new value."""

    current: Version | None = None
    # Versions that lost to a newer one, latest first.
    set_aside: tuple[Version, ...] = ()
    # The token of the last post, by which a browser knows that its own copy went in.
    posted: str = ""
    format: int = 1

    def receiving(self, sent: Version, base: str) -> "SavedDrafts":
        """Take in a saved version. If another page has saved meanwhile, the later edit becomes the current one.

        `base` is the stamp of the version that the sender's page started from.
        """
        current = self.current
        if current is None or current.stamp == base:
            return replace(self, current=sent)
        if current.writer == sent.writer:
            return replace(self, current=sent) if sent.count >= current.count else self
        older, newer = sorted((current, sent), key=lambda version: version.edited_at)
        return self._preferring(newer, older)

    def after_posting(self, sent: Version, base: str) -> "SavedDrafts":
        """Clear the draft that was posted. One that another page saved meanwhile is set aside."""
        current = self.current
        if current is None or current.stamp == base or current.writer == sent.writer:
            return replace(self, current=None, posted=sent.token)
        return replace(self._preferring(sent, current), current=None, posted=sent.token)

    def restoring(self, stamp: str, now: datetime) -> "SavedDrafts":
        chosen = next((version for version in self.set_aside if version.stamp == stamp), None)
        if chosen is None:
            return self
        restored = Version(chosen.entries, edited_at=now, writer=new_token(), count=0, token=new_token())
        return self.discarding(stamp)._preferring(restored, self.current)

    def setting_aside(self, version: Version) -> "SavedDrafts":
        others = self.discarding(version.stamp).set_aside
        return replace(self, set_aside=(version, *others)[:MAX_SET_ASIDE])

    def discarding(self, stamp: str) -> "SavedDrafts":
        return replace(self, set_aside=tuple(version for version in self.set_aside if version.stamp != stamp))

    def _preferring(self, winner: Version, loser: Version | None) -> "SavedDrafts":
        """Make `winner` current, and set `loser` aside unless the winner has all its text."""
        aside = self.set_aside
        if loser and not winner.includes(loser):
            aside = (loser, *(v for v in aside if not loser.includes(v) and v.stamp != loser.stamp))
        return replace(self, current=winner, set_aside=aside[:MAX_SET_ASIDE])
