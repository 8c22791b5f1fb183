"""The form in which a GM designs the sheet, and what is refused in it."""

from collections.abc import Iterator
from functools import cache
from graphlib import CycleError
from pathlib import Path

from engine.catalogues import catalogue
from engine.fields import Field, Group, Problem, choices, problem
from engine.systems.freeform import design
from engine.systems.freeform.formulas import DiceUse, Formula, FormulaError
from engine.values import Values, number, row_name, rows, word
from engine.words import Text, text

_CATALOGUES = Path(__file__).with_name("catalogues.toml")
_GROUPED = ("numbers", "texts", "tracks", "rolls")


@cache
def house_rule_groups() -> tuple[Group, ...]:
    def table(key: str, rule: str, *columns: Field) -> Group:
        placed = (Field("group", text("freeform.group"), "text", listed_in="groups"),) if key in _GROUPED else ()
        field = catalogue(key, text(f"freeform.{key}"), _CATALOGUES, *placed, *columns, rule=f"freeform.{rule}")
        return Group(key, field.label, (field,), text(f"freeform.{key}-help"))

    def editor(*options: str) -> Field:
        return Field("editor", text("freeform.editor"), "choice", choices=choices("freeform.editor-", *options))

    def switch(key: str, rule: str = "") -> Field:
        return Field(key, text(f"freeform.{key}"), "flag", rule=rule)

    limits = (
        Field(key, text(f"freeform.{key}"), default=usual) for key, usual in (("start", 0), ("least", 0), ("most", 100))
    )
    options = (
        Field("initiative", text("freeform.initiative"), "text", "1d20+Agility", rule="freeform.initiative"),
        switch("initiative_each_round", "freeform.initiative"),
        Field("movement", text("freeform.movement"), "text", "10", rule="freeform.turns"),
        switch("approve_numbers", "freeform.design"),
    )
    maximum = Field("formula", text("freeform.maximum"), "text", "10")
    return (
        table("groups", "design"),
        table("numbers", "design", *limits, editor("player", "creation", "gm"), switch("tradable")),
        table("texts", "design", switch("long")),
        table("tracks", "tracks", maximum, switch("takes_out"), editor("gm", "player")),
        table("derived", "formulas", Field("formula", text("freeform.formula"), "text")),
        table("rolls", "rolls", Field("formula", text("freeform.dice"), "text")),
        Group("options", text("freeform.options"), options),
    )


def design_problems(house_rules: Values) -> list[Problem]:
    """List what is wrong with a design: with its layout, or else with its formulas."""
    return list(_layout_problems(house_rules)) or list(_formula_problems(house_rules))


def _layout_problems(house_rules: Values) -> Iterator[Problem]:
    for table in _GROUPED:
        for row in rows(house_rules, table):
            if word(row, "group").strip() and design.group_of(house_rules, row) is None:
                yield problem(
                    table, "freeform.design", "freeform.no-group", name=row_name(row), group=word(row, "group")
                )
    for row in rows(house_rules, "numbers"):
        if not number(row, "least") <= number(row, "start") <= number(row, "most"):
            yield problem("numbers", "freeform.design", "freeform.start-out-of-limits", name=row_name(row))
    taken: set[str] = set()
    for table in design.VALUE_TABLES:
        for name in map(row_name, rows(house_rules, table)):
            if design.spellings(name) & taken:
                yield problem(table, "freeform.formulas", "freeform.name-taken", name=name)
            taken |= design.spellings(name)


def _written_formulas(house_rules: Values) -> Iterator[tuple[str, str, Text, str, DiceUse]]:
    """Yield each formula's field, key, name and text, and whether it may hold dice."""
    for table, dice in design.FORMULA_TABLES.items():
        for key, row in design.keyed(house_rules, table).items():
            yield table, key, row_name(row), word(row, "formula"), dice
    for key, dice in design.FORMULA_OPTIONS.items():
        yield key, key, text(f"freeform.{key}"), word(house_rules, key), dice


def _formula_problems(house_rules: Values) -> Iterator[Problem]:
    names, formulas, fields = design.value_names(house_rules), {}, {}
    for field, key, name, written, dice in _written_formulas(house_rules):
        try:
            formulas[key], fields[key] = Formula.read(written, names, dice), field
        except FormulaError as error:
            yield problem(field, "freeform.formulas", error.phrase, name=name, reason=error.reason)
    try:
        design.working_order(formulas)
    except CycleError as error:
        circle = error.args[1][::-1]
        chain = Text(" → ".join(names[key].en for key in circle), " → ".join(names[key].es for key in circle))
        yield problem(fields[circle[0]], "freeform.formulas", "freeform.circular", name=names[circle[0]], chain=chain)
