"""Tables, indexes and the spelling of values in SQLite, all from the records' one schema."""

import json
from collections.abc import Callable, Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any

from leadscrawl.clock import iso
from leadscrawl.records import TABLES
from leadscrawl.records.base import MONEY_PLACES, ColumnType, Record, columns, money, per_table

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"LEAD")

Converter = Callable[[Any], Any]

_SQL_TYPES: dict[ColumnType, str] = {
    "integer": "INTEGER",
    "float": "REAL",
    "boolean": "INTEGER",
    "money": "INTEGER",  # in ten-thousandths, so that it stays exact and still sorts and sums
    "bytes": "BLOB",
}
_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
WRITERS: dict[ColumnType, Converter] = {
    "keywords": _json,
    "json": _json,
    "money": lambda amount: round(Decimal(amount).scaleb(MONEY_PLACES)),
    "time": iso,
}
READERS: dict[ColumnType, Converter] = {
    "keywords": json.loads,
    "json": json.loads,
    "money": lambda units: money(Decimal(units).scaleb(-MONEY_PLACES)),
    "time": datetime.fromisoformat,
    "boolean": bool,
}


def convert(converter: Converter | None, value: Any) -> Any:
    return value if converter is None or value is None else converter(value)


@per_table
def writers(kind: type[Record]) -> list[tuple[str, Converter | None]]:
    return [(name, WRITERS.get(type_)) for name, type_ in columns(kind).items()]


@per_table
def readers(kind: type[Record]) -> list[tuple[str, Converter | None]]:
    return [(name, READERS.get(type_)) for name, type_ in columns(kind).items()]


def column_list(kind: type[Record]) -> str:
    """In brackets: SQLite would read a missing column's quoted name as a string."""
    return ", ".join(f"[{name}]" for name in columns(kind))


def statements() -> Iterator[str]:
    for kind in TABLES:
        table = kind.table
        declared = (f'"{n}" {_SQL_TYPES.get(t, "TEXT")}' for n, t in columns(kind).items())
        # A declared row number survives VACUUM, which the search index relies on.
        yield f"CREATE TABLE {table} (_row INTEGER PRIMARY KEY, {', '.join(declared)}, UNIQUE (id))"
        for index in kind.indexes:
            names = ", ".join(f'"{name}"' for name in index)
            yield f"CREATE INDEX {table}_by_{'_'.join(index)} ON {table} ({names})"
        if kind.searchable:
            yield from _search_index(table, kind.searchable)


def _search_index(table: str, searchable: tuple[str, ...]) -> Iterator[str]:
    """Holds the output of `terms()`, so that both stores agree on what a word is."""
    index = f"{table}_search"
    old, new = (f"terms({', '.join(f'{row}.{n}' for n in searchable)})" for row in ("old", "new"))
    add = f"INSERT INTO {index} (rowid, terms) VALUES (new._row, {new});"
    remove = f"INSERT INTO {index} ({index}, rowid, terms) VALUES ('delete', old._row, {old});"
    changed = " OR ".join(f"old.{name} IS NOT new.{name}" for name in searchable)
    yield f"CREATE VIRTUAL TABLE {index} USING fts5(terms, content='', tokenize='ascii')"
    yield f"CREATE TRIGGER {index}_add AFTER INSERT ON {table} BEGIN {add} END"
    yield f"CREATE TRIGGER {index}_remove AFTER DELETE ON {table} BEGIN {remove} END"
    yield (
        f"CREATE TRIGGER {index}_renew AFTER UPDATE ON {table} WHEN {changed} "
        f"BEGIN {remove} {add} END"
    )
