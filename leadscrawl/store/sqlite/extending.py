"""Make a file's tables, indexes and views those that the records describe. No data is removed."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from leadscrawl.records import TABLES
from leadscrawl.records.base import Record, columns
from leadscrawl.store.defaults import defaults
from leadscrawl.store.sqlite import schema
from leadscrawl.store.sqlite.views import VIEWS


def missing_statements(connection: sqlite3.Connection) -> list[str]:
    """What must be run, in this order. Nothing for a file that is up to date."""
    present: dict[str, str] = dict(connection.execute("SELECT name, sql FROM sqlite_master"))
    statements: list[str] = []
    for kind in TABLES:
        if kind.table not in present:
            statements.append(schema.table(kind))
        elif present[kind.table] != schema.table(kind):
            statements += _columns(connection, kind)
        statements += _indexes(kind, present)
        statements += _search_index(kind, present)
    for name, select in VIEWS.items():
        if present.get(name) != (view := f"CREATE VIEW {name} AS {select}"):
            statements += [f"DROP VIEW IF EXISTS {name}", view]
    return statements


def _columns(connection: sqlite3.Connection, kind: type[Record]) -> Iterator[str]:
    known = {row[1] for row in connection.execute(f"PRAGMA table_info({kind.table})")}
    for name, type_ in columns(kind).items():
        if name not in known:
            value: Any = schema.convert(schema.WRITERS.get(type_), defaults(kind).get(name))
            (literal,) = connection.execute("SELECT quote(?)", [value]).fetchone()
            yield f"ALTER TABLE {kind.table} ADD {schema.column(name, type_)} DEFAULT {literal}"


def _indexes(kind: type[Record], present: dict[str, str]) -> Iterator[str]:
    wanted = schema.indexes(kind)
    for name, statement in present.items():
        # One that we made for an earlier format. A user's own index is spelt otherwise.
        if name not in wanted and name.startswith(f"{kind.table}_by_"):
            fields = statement.partition("(")[2].strip('")').split('", "')
            if schema.index(kind, fields) == (name, statement):
                yield f"DROP INDEX {name}"
    yield from (statement for name, statement in wanted.items() if name not in present)


def _search_index(kind: type[Record], present: dict[str, str]) -> Iterator[str]:
    wanted = schema.search_index(kind)
    if any(present.get(name) != statement for name, statement in wanted.items()):
        for name, statement in wanted.items():
            yield f"DROP {'TRIGGER' if 'TRIGGER' in statement else 'TABLE'} IF EXISTS {name}"
            yield statement
        table, terms = kind.table, schema.terms_of(kind, kind.table)
        yield f"INSERT INTO {table}_search (rowid, terms) SELECT _row, {terms} FROM {table}"
