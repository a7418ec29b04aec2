"""A user's own SQL on a SQLite store, on a connection that cannot write."""

import math
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from leadscrawl.errors import InputError, LimitError
from leadscrawl.records.base import ColumnType
from leadscrawl.reports.result import Result
from leadscrawl.store.interface import Store
from leadscrawl.store.sqlite.file import reading_uri
from leadscrawl.store.sqlite.store import SqliteStore
from leadscrawl.store.sqlite.views import VIEWS

MAX_ROWS = 1_000_000  # a column's type is known only from all its values, so they are held
_STEPS_BETWEEN_SIGNALS = 100_000
_READING = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)
_READING_PRAGMAS = ("table_info", "table_list", "index_list", "index_info", "data_version")
_REFUSALS = ("not authorized", "authorization denied", "readonly", "may not be modified")


def select(store: Store, query: str, parameters: Sequence[Any] = ()) -> Result:
    """The rows of one SELECT, with a "?" for each parameter. Anything else is refused."""
    if not isinstance(store, SqliteStore):
        raise InputError(
            f"SQL needs a SQLite store, and {store.location} is a search server. "
            "Copy it to a file first, or use the server's own SQL."
        )
    try:
        with closing(_reader(store.path)) as connection:
            cursor = connection.execute(query, parameters)
            names = _unique([column[0] for column in cursor.description or ()])
            rows = list(islice(cursor, MAX_ROWS + 1))
    except (sqlite3.Error, UnicodeEncodeError) as error:
        raise InputError(_explained(error)) from error
    if not names:
        raise InputError("The query is empty. Give one SELECT statement.")
    if len(rows) > MAX_ROWS:
        raise LimitError(
            f"The query gives more than {MAX_ROWS:,} rows. Add a LIMIT, or use 'leadscrawl export'."
        )
    types = [_type({type(row[place]) for row in rows}) for place in range(len(names))]
    return Result(
        dict(zip(names, types, strict=True)),
        [dict(zip(names, map(_value, row, types), strict=True)) for row in rows],
        len(rows),
    )


def _reader(path: Path) -> sqlite3.Connection:
    """A read-only file still lets ATTACH and VACUUM INTO write others: hence the authorizer."""
    uri = reading_uri(path)
    connection = sqlite3.connect(uri, uri=True, isolation_level=None)
    connection.execute("ATTACH ? AS leads", [uri])  # the paper's name for the schema
    connection.execute("PRAGMA query_only = ON")
    connection.set_authorizer(_authorize)
    connection.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNALS)  # lets Ctrl-C through
    return connection


def _authorize(action: int, name: str | None, *_: str | None) -> int:
    allowed = (
        action in _READING
        or (action == sqlite3.SQLITE_PRAGMA and (name or "").lower() in _READING_PRAGMAS)
        # SQLite asks this when it first uses json_each, and then writes nothing.
        or (action == sqlite3.SQLITE_UPDATE and name == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _explained(error: Exception) -> str:
    if any(refusal in str(error) for refusal in _REFUSALS):
        return "SQL can only read the store. Give one SELECT statement."
    hint = f" The views are: {', '.join(VIEWS)}." if "no such table" in str(error) else ""
    return f"The query failed: {str(error).rstrip('.')}.{hint}"


def _unique(names: list[str]) -> list[str]:
    taken: list[str] = []
    for name in names:
        while name in taken:
            name += "_"
        taken.append(name)
    return taken


def _type(found: set[type]) -> ColumnType:
    found = found - {type(None)}
    if not found or not found <= {int, float}:
        return "keyword"
    return "float" if float in found else "integer"


def _value(value: Any, type_: ColumnType) -> Any:
    if value is None or type_ == "integer":
        return value
    if type_ == "float":
        return float(value) if math.isfinite(value) else None
    return value.hex() if isinstance(value, bytes) else str(value)
