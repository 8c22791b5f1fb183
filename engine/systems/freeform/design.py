"""A GM's sheet design, read from the house rules, and the values that it gives a sheet."""

from graphlib import TopologicalSorter

from msgspec import Struct

from engine.dice import Term
from engine.systems.freeform.formulas import DiceUse, Formula
from engine.values import Readable, Row, Values, flag, number, row_name, rows, word
from engine.words import Text, fold

# The tables whose rows a formula can name.
VALUE_TABLES = ("numbers", "tracks", "derived")
FORMULA_TABLES: dict[str, DiceUse] = {"tracks": "barred", "derived": "barred", "rolls": "needed"}
FORMULA_OPTIONS: dict[str, DiceUse] = {"initiative": "allowed", "movement": "barred"}
_PREFIXES = {"numbers": "number", "texts": "text", "tracks": "track", "derived": "derived", "rolls": "roll"}
TABLES = tuple(_PREFIXES)


def keyed(house_rules: Values, table: str) -> dict[str, Row]:
    """Return a table's rows by their key on the sheet, which no renaming changes."""
    return {f"{_PREFIXES[table]}_{word(row, 'key')}": row for row in rows(house_rules, table)}


def value_names(house_rules: Values) -> dict[str, Text]:
    """Return the name of everything that a formula can use, by its key on the sheet."""
    return {key: row_name(row) for table in VALUE_TABLES for key, row in keyed(house_rules, table).items()}


def spellings(name: Text) -> set[str]:
    """Return a name in each language, without case or accents."""
    return {fold(name.en.strip()), fold(name.es.strip())}


def group_of(house_rules: Values, row: Row) -> Row | None:
    """Return the group that a row names, if there is one of that name."""
    wanted = fold(word(row, "group").strip())
    return next((group for group in rows(house_rules, "groups") if wanted in spellings(row_name(group))), None)


def working_order(formulas: dict[str, Formula]) -> list[str]:
    """Order the keys so that each comes after those that its formula uses. Raises `graphlib.CycleError`."""
    order = TopologicalSorter({key: formula.uses for key, formula in formulas.items()}).static_order()
    return [key for key in order if key in formulas]


class Worked(Struct, frozen=True):
    """A sheet worked out. A formula that fails on it counts as 0, and is listed in `failed`."""

    values: dict[str, int]
    maxima: dict[str, int]
    failed: set[str]


class Design:
    """The design's rows by sheet key, with their formulas read."""

    def __init__(self, house_rules: Values) -> None:
        self.house_rules = house_rules
        self.numbers, self.texts, self.tracks, self.derived, self.rolls = (keyed(house_rules, t) for t in TABLES)
        self.names = value_names(house_rules)
        self.formulas = {
            key: Formula.read(word(row, "formula"), self.names, dice)
            for table, dice in FORMULA_TABLES.items()
            for key, row in keyed(house_rules, table).items()
        }
        self.initiative, self.movement = (
            Formula.read(word(house_rules, key), self.names, dice) for key, dice in FORMULA_OPTIONS.items()
        )
        self.vital_tracks = [key for key, row in self.tracks.items() if flag(row, "takes_out")]
        self._order = working_order({key: self.formulas[key] for key in (*self.tracks, *self.derived)})

    def work_out(self, sheet: Readable) -> Worked:
        """Work out every number, track and derived value of a sheet. A track that the sheet lacks is full."""
        numbers = {key: number(sheet, key, number(row, "start")) for key, row in self.numbers.items()}
        worked = Worked(values=numbers, maxima={}, failed=set())
        for key in self._order:
            if (result := self.formulas[key].value(worked.values)) is None:
                worked.failed.add(key)
            if key in self.tracks:
                lowest_maximum = 1 if key in self.vital_tracks else 0
                most = worked.maxima[key] = max(lowest_maximum, result or 0)
                result = max(0, min(number(sheet, key, most), most))
            worked.values[key] = result or 0
        return worked

    def is_out(self, sheet: Readable) -> bool:
        """Say whether a track that takes one out of the fight has run down."""
        return any(number(sheet, key, default=1) <= 0 for key in self.vital_tracks)

    def namesake_roll(self, key: str) -> str:
        """Return the key of the roll that goes by the same name as a value, or an empty text."""
        own = spellings(self.names[key])
        return next((roll for roll, row in self.rolls.items() if own & spellings(row_name(row))), "")

    def terms(self, sheet: Readable) -> tuple[Term, ...]:
        values = self.work_out(sheet).values
        return tuple(Term(name, values[key], self.namesake_roll(key)) for key, name in self.names.items())
