"""Tables, indexes and the spelling of values in SQLite, all from the records' one schema."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from sys import intern
from typing import Any

from leadscrawl.clock import iso
from leadscrawl.records import TABLES
from leadscrawl.records.base import MONEY_PLACES, ColumnType, Record, columns, money, per_table
from leadscrawl.store.query import Row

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
    "time": lru_cache(maxsize=256)(iso),  # all of a page's records have one time
}
READERS: dict[ColumnType, Converter] = {
    "keywords": json.loads,
    "json": json.loads,
    "money": lambda units: money(Decimal(units).scaleb(-MONEY_PLACES)),
    "time": datetime.fromisoformat,
    "boolean": bool,
}
# Few values fill these columns, so the records of a large scan share their strings.
_REPEATED = re.compile("site|run|kind|country|language|brand|(known_)?(currency|availability)")


def convert(converter: Converter | None, value: Any) -> Any:
    return value if converter is None or value is None else converter(value)


@per_table
def encoder(kind: type[Record]) -> Callable[[Record], list[Any]]:
    """Gives a record's values as they are stored."""
    fields = attrgetter(*columns(kind))
    converted = _converting(WRITERS.get(type_) for type_ in columns(kind).values())
    return lambda record: converted(fields(record))


@per_table
def decoder(kind: type[Record]) -> Callable[[Sequence[Any]], Row]:
    return row_reader(
        [
            (name, intern if _REPEATED.fullmatch(name) else READERS.get(type_))
            for name, type_ in columns(kind).items()
        ]
    )


def row_reader(readers: list[tuple[str, Converter | None]]) -> Callable[[Sequence[Any]], Row]:
    names, converted = [name for name, _ in readers], _converting(read for _, read in readers)
    if not any(read for _, read in readers):
        return lambda row: dict(zip(names, row, strict=False))
    return lambda row: dict(zip(names, converted(row), strict=False))


def _converting(converters: Iterable[Converter | None]) -> Callable[[Sequence[Any]], list[Any]]:
    needed = [(place, converter) for place, converter in enumerate(converters) if converter]

    def converted(row: Sequence[Any]) -> list[Any]:
        values = list(row)
        for place, converter in needed:
            if values[place] is not None:
                values[place] = converter(values[place])
        return values

    return converted


@per_table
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
