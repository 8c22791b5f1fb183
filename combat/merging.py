"""Lays a fight's changes over sheets that have been edited since, where the two do not touch the same value."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.rounds.events import Change
from engine.rounds.state import State
from engine.values import Row


def over_later_edits(state: State, changes: Iterable[Change]) -> list[Change]:
    """Narrow each change to a list, such as the weapons, down to the cells that it alters.

    So a sword's wear can be undone although the dagger has been taken in hand. A change that does clash is left as it
    is, for `apply` to refuse.
    """
    return [_narrowed(state, change) if change.scope == "sheet" else change for change in changes]


def _narrowed(state: State, change: Change) -> Change:
    piece = state.find(change.piece)
    before, after, now = change.before, change.after, piece.sheet.get(change.key) if piece else None
    if not (isinstance(before, tuple) and isinstance(after, tuple) and isinstance(now, tuple)):
        return change
    if now == before or not len(before) == len(after) <= len(now):
        return change
    merged: list[Row] = []
    for old, new, row in zip(before, after, now, strict=False):
        altered, edited = _differences(old, new), _differences(old, row)
        # If more than a tick has been edited, it may be another row that has moved into this one's place.
        only_ticks = all(old.get(key) is True or row.get(key) is True for key in edited)
        if altered and (altered & edited or not only_ticks):
            return change
        kept = {key: value for key, value in row.items() if key not in altered}
        merged.append(kept | {key: new[key] for key in new if key in altered})
    return replace(change, before=now, after=(*merged, *now[len(merged) :]))


def _differences(one: Row, other: Row) -> set[str]:
    """A blank cell is the same as a missing one."""
    return {key for key in one | other if (one.get(key) or None) != (other.get(key) or None)}
