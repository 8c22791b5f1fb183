"""The full-text index over passages: a GIN index on PostgreSQL, and an FTS5 table on SQLite."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection as database
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BooleanField, Func
from django.db.models.sql.compiler import SQLCompiler

from campaigns.search.words import Term

TABLE = "campaigns_passage"
# A term is common once this many passages of the whole site hold it.
COMMON = 1_000
_FTS = "campaigns_passage_fts"
# The words go in as they are, past PostgreSQL's parser, which depends on the server's locale.
_VECTOR = "array_to_tsvector(string_to_array(btrim({}), ' '))"
_ADD = f"INSERT INTO {_FTS}(rowid, words) VALUES (new.id, new.words);"
_REMOVE = f"INSERT INTO {_FTS}({_FTS}, rowid, words) VALUES ('delete', old.id, old.words);"
_TRIGGERS = {"insert": _ADD, "delete": _REMOVE, "update": _REMOVE + _ADD}


def install(connection: BaseDatabaseWrapper) -> None:
    """Create the index if it is missing.

    It runs after every migration, because SQLite alters a table by rebuilding it, which drops its triggers.
    """
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"CREATE INDEX IF NOT EXISTS {_FTS} ON {TABLE} USING gin ({_VECTOR.format('words')})")
            return
        cursor.execute("SELECT count(*) FROM sqlite_master WHERE type = 'trigger' AND name LIKE %s", [f"{_FTS}%"])
        if cursor.fetchone()[0] == len(_TRIGGERS):
            return
        cursor.execute(
            f"CREATE VIRTUAL TABLE IF NOT EXISTS {_FTS} USING "
            f"fts5(words, content='{TABLE}', content_rowid='id', tokenize='ascii')"
        )
        for event, body in _TRIGGERS.items():
            cursor.execute(f"CREATE TRIGGER IF NOT EXISTS {_FTS}_{event} AFTER {event} ON {TABLE} BEGIN {body} END")
        cursor.execute(f"INSERT INTO {_FTS}({_FTS}) VALUES ('rebuild')")


def lookups(terms: Sequence[Term]) -> list["HoldsTerm"]:
    """A condition for each term. On SQLite, which has no statistics to plan by, the rarest comes first, for speed."""
    if database.vendor != "sqlite":
        return [HoldsTerm(term) for term in terms]
    counts = {term: _count(term) for term in terms}
    ordered = sorted(terms, key=counts.__getitem__)
    return [HoldsTerm(term, leads=term is ordered[0] and counts[term] < COMMON) for term in ordered]


def _count(term: Term) -> int:
    """How many passages hold a term, up to `COMMON`.

    FTS5 reads every match of a prefix before it gives one, so the whole word is tried first.
    """
    with database.cursor() as cursor:
        for each in dict.fromkeys((Term(term.words), term)):
            matches = f"SELECT 1 FROM {_FTS} WHERE {_FTS} MATCH %s LIMIT {COMMON}"
            count = cursor.execute(f"SELECT count(*) FROM ({matches})", [_phrase(each)]).fetchone()[0]
            if count == COMMON:
                break
    return int(count)


@contextmanager
def without_jit() -> Iterator[None]:
    """Turn off PostgreSQL's query compiler for the block.

    It overrates the cost of access rules, and would take longer compiling a search than running it.
    """
    if database.vendor != "postgresql":
        yield
        return
    with transaction.atomic(), database.cursor() as cursor:
        cursor.execute("SET LOCAL jit = off")
        yield


def _phrase(term: Term) -> str:
    """A term in the syntax of FTS5."""
    phrase = f'"{" ".join(term.words)}"'
    return f"{phrase}*" if term.prefix else phrase


class HoldsTerm(Func):
    """Whether a passage holds a term.

    On SQLite a rare term `leads`: the index lists its passages. A common one is looked for in each passage's text,
    newest first, which stops at a page of them.
    """

    output_field = BooleanField()

    def __init__(self, term: Term, *, leads: bool = False) -> None:
        super().__init__("id", "words")
        self.term, self.leads = term, leads

    def as_sqlite(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper, **extra: Any
    ) -> tuple[str, tuple[str, ...]]:
        key, words = (compiler.compile(column)[0] for column in self.source_expressions)
        if self.leads:
            return f"{key} IN (SELECT rowid FROM {_FTS} WHERE {_FTS} MATCH %s)", (_phrase(self.term),)
        return f"(instr({words}, %s) > 0)", (f" {' '.join(self.term.words)}{'' if self.term.prefix else ' '}",)

    def as_postgresql(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper, **extra: Any
    ) -> tuple[str, tuple[str, ...]]:
        column, words = compiler.compile(self.source_expressions[1])[0], self.term.words
        sql = f"{_VECTOR.format(column)} @@ %s::tsquery"
        wildcard = ":*" if self.term.prefix else ""
        query = " & ".join(f"'{word}'{wildcard}" for word in words)
        if len(words) == 1:
            return f"({sql})", (query,)
        # A tsvector's positions stop at 16,383, short of the longest post, so order is checked on the text.
        return f"({sql} AND strpos({column}, %s) > 0)", (query, f" {' '.join(words)} ")
