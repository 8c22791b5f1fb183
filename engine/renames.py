"""A catalogue's rows are known to sheets by key and to people by name. This keeps the two together through edits."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from engine.values import Row, Values, row_name, rows, word
from engine.words import Text, fold

# A house rule that no form shows: a row of `table`, `key` and `name` for each name that has gone out of use.
FORMER_NAMES = "former_names"
_MOST_FORMER_NAMES = 500
# A name that stays at least this alike has been corrected, and means what it did.
_A_CORRECTION = 0.8


def former_names(before: Values, after: Values) -> tuple[Row, ...]:
    """Return the former names that `before` holds, and then those that it loses in becoming `after`."""
    current = set(_names(after))
    earlier = ((word(row, "table"), word(row, "key"), word(row, "name")) for row in rows(before, FORMER_NAMES))
    lost = [each for each in dict.fromkeys((*earlier, *_names(before))) if each not in current]
    return tuple({"table": table, "key": key, "name": name} for table, key, name in lost[-_MOST_FORMER_NAMES:])


def as_meant(before: Values, changes: Values, language: str | None) -> Values:
    """Return what a GM who works in one language means by some edits.

    A row that is added under the name of a removed one is that row again, so sheets get back what they held.
    A row that is renamed loses the translation of its old name, and goes by the new one until it is given another.
    """
    former = former_names(before, before | changes)
    meant = dict(changes)
    for table in changes:
        if not (edited := rows(changes, table)):
            continue
        old = {word(row, "key"): row for row in rows(before, table)}
        known = old.keys() | {word(row, "key") for row in former if row["table"] == table}
        taken = {word(row, "key") for row in edited}
        removed = {
            word(row, "name"): word(row, "key") for row in former if row["table"] == table and row["key"] not in taken
        }
        meant_rows = []
        for row in edited:
            key = word(row, "key")
            if key in old:
                meant_rows.append(_without_stale_translation(old[key], row, language))
            elif key not in known and (old_key := _free_key(row, removed, taken)):
                taken.add(old_key)
                meant_rows.append(row | {"key": old_key})
            else:
                meant_rows.append(row)
        meant[table] = tuple(meant_rows)
    return meant


def _names(house_rules: Values) -> Iterator[tuple[str, str, str]]:
    """Yield the table, the key and the folded name of every row, once for each language."""
    for table in house_rules:
        for row in rows(house_rules, table) if table != FORMER_NAMES else ():
            yield from ((table, word(row, "key"), name) for name in _spellings(row))


def _spellings(row: Row) -> list[str]:
    name = row_name(row)
    return [fold(each.strip()) for each in (name.en, name.es) if each.strip()]


def _free_key(row: Row, removed: dict[str, str], taken: set[str]) -> str:
    return next((removed[name] for name in _spellings(row) if name in removed and removed[name] not in taken), "")


def _without_stale_translation(old: Row, new: Row, language: str | None) -> Row:
    own, other = Text("name_en", "name_es").say(language), Text("name_es", "name_en").say(language)
    was, now = fold(word(old, own)), fold(word(new, own))
    if not (was and now) or was == now or word(old, other) != word(new, other):
        return new
    corrected = SequenceMatcher(a=was, b=now).ratio() >= _A_CORRECTION and fold(word(old, other)) != was
    return new if corrected else new | {other: ""}
