"""A mark is declared once and used by that name, so that a misspelling is an error and not a silent default."""

import ast
from pathlib import Path

import pytest

import engine

ENGINE = Path(engine.__file__).parent
# Where the mark comes among each function's arguments.
SETTERS = {"set_mark": 1, "set_state": 0}
READERS = {"number", "word", "flag", "rows"}


def is_marks(node):
    return ast.unparse(node).rpartition(".")[2] == "marks"


def written_keys(node):
    return node.keys if isinstance(node, ast.Dict) else []


def mark_names(node):
    """Return the expressions with which this node names a mark."""
    match node:
        case ast.Call(func=ast.Attribute(attr=method), args=arguments) if method in SETTERS:
            return [*arguments[SETTERS[method] :][:1], *(each.value for each in node.keywords if each.arg == "key")]
        case ast.Call(func=ast.Name(id=function), args=[holder, name, *_]) if function in READERS and is_marks(holder):
            return [name]
        case ast.Call(func=ast.Attribute(value=holder, attr="get" | "pop"), args=[name, *_]) if is_marks(holder):
            return [name]
        case ast.Subscript(value=holder, slice=name) | ast.Compare(left=name, comparators=[holder]) if is_marks(holder):
            return [name]
        case ast.BinOp(left=holder, right=added) | ast.AugAssign(target=holder, value=added) if is_marks(holder):
            return written_keys(added)
        case ast.keyword(arg="marks", value=given):
            return written_keys(given)
    return []


def lines_naming_a_mark_by_string(source):
    names = (name for node in ast.walk(ast.parse(source)) for name in mark_names(node))
    return sorted(name.lineno for name in names if isinstance(name, ast.Constant | ast.JoinedStr))


def test_no_module_of_the_engine_names_a_mark_by_a_string():
    found = [
        f"{path.relative_to(ENGINE)}:{line}"
        for path in sorted(ENGINE.rglob("*.py"))
        for line in lines_naming_a_mark_by_string(path.read_text("utf-8"))
    ]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        'table.set_mark(piece, "gone", True)',
        'table.set_mark(piece, key="gone", value=True)',
        'table.set_state("phase", None)',
        'number(piece.marks, f"thrown_{key}")',
        'piece.marks.get("gone")',
        'state.marks["phase"]',
        '"gone" not in piece.marks',
        'piece.marks | {"gone": True}',
        'State(marks={"phase": phase})',
    ],
)
def test_each_way_of_naming_a_mark_by_a_string_is_noticed(source):
    assert lines_naming_a_mark_by_string(source) == [1]


@pytest.mark.parametrize("source", ['table.set_state(PHASE, "orders")', 'number(piece.sheet, "life")'])
def test_values_and_sheet_keys_may_be_strings(source):
    assert lines_naming_a_mark_by_string(source) == []
