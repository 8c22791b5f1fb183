"""The sheet that a design describes."""

from collections.abc import Iterator
from typing import cast

from engine.contract.sheets import ORDERS, Bar, Derived, Review, SheetRules, Vitals, state_in_words
from engine.dice import Dice, Roll
from engine.fields import Choice, Editor, Field, Group, choices, problem
from engine.systems.freeform.design import Design, Worked, group_of
from engine.values import Readable, Row, Values, flag, number, row_name, rows, word
from engine.words import message, text


def life(design: Design, worked: Worked) -> tuple[int, int]:
    """Return the value and maximum of the lowest track that can take a character out, or (1, 1) if there is none."""
    tracks = ((worked.values[key], worked.maxima[key]) for key in design.vital_tracks)
    return min(tracks, key=lambda track: track[0] / track[1], default=(1, 1))


def vitals(design: Design, sheet: Values) -> Vitals:
    """Describe a character by their tracks. The state is that of the lowest track that can take them out."""
    worked = design.work_out(sheet)
    bars = {key: Bar(key, design.names[key], worked.values[key], worked.maxima[key]) for key in design.tracks}
    state = state_in_words(*life(design, worked)) if design.vital_tracks else text("freeform.standing")
    return Vitals(text("freeform.out") if design.is_out(sheet) else state, tuple(bars.values()))


def roll_choices(design: Design) -> tuple[Choice, ...]:
    return tuple(Choice(key, row_name(row)) for key, row in design.rolls.items())


class FreeformSheets(SheetRules):
    def __init__(self, design: Design) -> None:
        self.design = design
        self.tradable = tuple(key for key, row in design.numbers.items() if flag(row, "tradable"))
        self._groups = (*_designed_groups(design), _orders(design))

    def groups(self) -> tuple[Group, ...]:
        return self._groups

    def vitals(self, values: Values) -> Vitals:
        return vitals(self.design, values)

    def filled(self, values: Readable) -> Values:
        """Fill in defaults. A track that was added to the design starts full, rather than take everyone out."""
        worked = self.design.work_out(values)
        return super().filled({**{key: worked.values[key] for key in self.design.tracks}, **values})

    def enter_play(self, values: Values, dice: Dice) -> tuple[Values, tuple[Roll, ...]]:
        return self.filled(self._without_tracks(values)), ()

    def judge(self, values: Values, approved: Values | None) -> Review:
        design = self.design
        if approved is None:
            return Review(values, derived=tuple(self._derived(design.work_out(self._without_tracks(values)))))
        # A track falls with its maximum, or the edit would be refused. It rises with it only when the sheet is saved.
        followed = self.follow_maxima(values, approved)
        values = values | {key: followed[key] for key in values if number(followed, key) < number(values, key)}
        worked = design.work_out(values)
        problems = tuple(
            problem(key, "freeform.tracks", "field.too-high", field=design.names[key], limit=most)
            for key, most in worked.maxima.items()
            if number(values, key) > max(most, number(approved, key))
        )
        changed = any(values[key] != approved[key] for key in design.numbers)
        needs_approval = changed and flag(design.house_rules, "approve_numbers")
        return Review(values, problems, derived=tuple(self._derived(worked)), needs_approval=needs_approval)

    def _without_tracks(self, values: Values) -> Values:
        return {key: value for key, value in values.items() if key not in self.design.tracks}

    def _derived(self, worked: Worked) -> Iterator[Derived]:
        for key in self.design.tracks:
            label = message("freeform.maximum-of", name=self.design.names[key]).as_text()
            yield Derived(f"maximum_{key}", label, worked.maxima[key], "freeform.tracks")
        for key in self.design.derived:
            value = text("freeform.unworkable") if key in worked.failed else worked.values[key]
            yield Derived(key, self.design.names[key], value, "freeform.formulas")


def _designed_fields(design: Design) -> Iterator[tuple[Row, Field]]:
    def number_field(key: str, row: Row, *, start: int, least: int, most: int | None, rule: str) -> Field:
        editor, check = cast(Editor, word(row, "editor")), design.namesake_roll(key)
        return Field(
            key, row_name(row), default=start, minimum=least, maximum=most, editor=editor, check=check, rule=rule
        )

    for key, row in design.tracks.items():
        yield row, number_field(key, row, start=0, least=0, most=None, rule="freeform.tracks")
    for key, row in design.numbers.items():
        start, least, most = number(row, "start"), number(row, "least"), number(row, "most")
        yield row, number_field(key, row, start=start, least=least, most=most, rule="freeform.design")
    for key, row in design.texts.items():
        yield row, Field(key, row_name(row), "long_text" if flag(row, "long") else "text")


def _designed_groups(design: Design) -> Iterator[Group]:
    placed = [(group_of(design.house_rules, row), field) for row, field in _designed_fields(design)]
    for group in (*rows(design.house_rules, "groups"), None):
        fields = tuple(field for place, field in placed if place == group)
        if fields and group:
            yield Group(f"group_{word(group, 'key')}", row_name(group), fields)
        elif fields:
            yield Group("other", text("freeform.other"), fields)


def _orders(design: Design) -> Group:
    absent = choices("freeform.absent-", "wait", "usual", "flee")
    rolls = (Choice("", text("freeform.no-roll")), *roll_choices(design))
    fields = (
        Field("order_absent", text("freeform.when-absent"), "choice", choices=absent, rule="round.declaring"),
        Field("order_text", text("freeform.usual-action"), "text"),
        Field("order_roll", text("freeform.usual-roll"), "choice", choices=rolls, rule="freeform.rolls"),
    )
    return Group(ORDERS, text("sheet.standing-orders"), fields, text("sheet.standing-orders-help"))
