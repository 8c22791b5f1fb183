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
    """A table's rows by their key on the sheet, which no renaming changes."""
    return {f"{_PREFIXES[table]}_{word(row, 'key')}": row for row in rows(house_rules, table)}


def value_names(house_rules: Values) -> dict[str, Text]:
    return {key: row_name(row) for table in VALUE_TABLES for key, row in keyed(house_rules, table).items()}


def spellings(name: Text) -> set[str]:
    return {fold(name.en.strip()), fold(name.es.strip())}


def group_of(house_rules: Values, row: Row) -> Row | None:
    wanted = fold(word(row, "group").strip())
    return next((group for group in rows(house_rules, "groups") if wanted in spellings(row_name(group))), None)


def working_order(formulas: dict[str, Formula]) -> list[str]:
    """Each key comes after those that its formula uses. Raises `graphlib.CycleError`."""
    order = TopologicalSorter({key: formula.uses for key, formula in formulas.items()}).static_order()
    return [key for key in order if key in formulas]


class Worked(Struct, frozen=True):
    """A sheet worked out. A formula that fails on it counts as 0, and is listed in `failed`."""

    values: dict[str, int]
    maxima: dict[str, int]
    failed: set[str]


class Design:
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
        """A track that the sheet lacks is full."""
        worked = Worked({key: number(sheet, key, number(row, "start")) for key, row in self.numbers.items()}, {}, set())
        for key in self._order:
            if (result := self.formulas[key].value(worked.values)) is None:
                worked.failed.add(key)
            if key in self.tracks:
                most = worked.maxima[key] = max(int(key in self.vital_tracks), result or 0)
                result = max(0, min(number(sheet, key, most), most))
            worked.values[key] = result or 0
        return worked

    def is_out(self, sheet: Readable) -> bool:
        return any(number(sheet, key, 1) <= 0 for key in self.vital_tracks)

    def namesake_roll(self, key: str) -> str:
        """The roll that goes by the same name as a value, if any does."""
        own = spellings(self.names[key])
        return next((roll for roll, row in self.rolls.items() if own & spellings(row_name(row))), "")

    def terms(self, sheet: Readable) -> tuple[Term, ...]:
        values = self.work_out(sheet).values
        return tuple(Term(name, values[key], self.namesake_roll(key)) for key, name in self.names.items())
