"""Tables, indexes and the spelling of values in SQLite, all from the records' one schema."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from sys import intern
from typing import Any

from leadscrawl.clock import iso
from leadscrawl.records.base import MONEY_PLACES, ColumnType, Record, columns, money, per_table
from leadscrawl.store.query import Row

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


def column(name: str, type_: ColumnType) -> str:
    return f'"{name}" {_SQL_TYPES.get(type_, "TEXT")}'


def table(kind: type[Record]) -> str:
    declared = ", ".join(column(name, type_) for name, type_ in columns(kind).items())
    # A declared row number survives VACUUM, which the search index relies on.
    return f"CREATE TABLE {kind.table} (_row INTEGER PRIMARY KEY, {declared}, UNIQUE (id))"


def index(kind: type[Record], fields: Sequence[str]) -> tuple[str, str]:
    """Its name, and the statement that makes it."""
    name, quoted = f"{kind.table}_by_{'_'.join(fields)}", ", ".join(f'"{f}"' for f in fields)
    return name, f"CREATE INDEX {name} ON {kind.table} ({quoted})"


def indexes(kind: type[Record]) -> dict[str, str]:
    return dict(index(kind, fields) for fields in kind.indexes)


def terms_of(kind: type[Record], row: str) -> str:
    """The expression for a row's words. Of a JSON list, each member's "text" is taken."""
    texts = (
        f"(SELECT group_concat(json_extract(value, '$.text'), ' ') FROM json_each({row}.{name}) "
        "WHERE type = 'object')"
        if columns(kind)[name] == "json"
        else f"{row}.{name}"
        for name in kind.searchable
    )
    return f"terms({', '.join(texts)})"


def search_index(kind: type[Record]) -> dict[str, str]:
    """The statements for a table of words and its triggers, by the name of what each makes.

    It holds the output of `terms()`, so that both stores agree on what a word is.
    """
    if not kind.searchable:
        return {}
    words, fields = f"{kind.table}_search", kind.searchable
    old, new = terms_of(kind, "old"), terms_of(kind, "new")
    add = f"INSERT INTO {words} (rowid, terms) VALUES (new._row, {new});"
    remove = f"INSERT INTO {words} ({words}, rowid, terms) VALUES ('delete', old._row, {old});"
    changed = " OR ".join(f"old.{name} IS NOT new.{name}" for name in fields)
    triggers = {
        f"{words}_add": f"INSERT ON {kind.table} BEGIN {add} END",
        f"{words}_remove": f"DELETE ON {kind.table} BEGIN {remove} END",
        f"{words}_renew": f"UPDATE ON {kind.table} WHEN {changed} BEGIN {remove} {add} END",
    }
    return {
        words: f"CREATE VIRTUAL TABLE {words} USING fts5(terms, content='', tokenize='ascii')",
        **{name: f"CREATE TRIGGER {name} AFTER {rest}" for name, rest in triggers.items()},
    }
