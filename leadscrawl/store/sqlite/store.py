"""The store interface over SQLite."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from leadscrawl.errors import StoreError
from leadscrawl.records.base import Record, columns, per_table
from leadscrawl.store.interface import FORMAT_VERSION, Key, R, Store, missing_store, newer_format
from leadscrawl.store.query import Group, Is, Metric, Row, Where
from leadscrawl.store.sqlite import file, schema
from leadscrawl.store.sqlite.extending import missing_statements
from leadscrawl.store.sqlite.query import Query
from leadscrawl.store.terms import terms

LOCK_WAIT_SECONDS = 60.0  # another crawl holds the file for one batch at a time
# Each batch alters the same index pages, which a longer log copies back less often.
LOG_BYTES = 40 * 2**20
_INCREMENTAL = 2  # the kind of `auto_vacuum` that frees pages on request
_FETCH_ROWS = 200
_MENDS = {
    "SQLITE_FULL": "The disk is full. Free some space, then run the same command again.",
    "SQLITE_IOERR": "The disk may be full or failing. Mend that, then run the same command again.",
    "SQLITE_BUSY": "Another program keeps it locked. Close that, then run the same command again.",
    "SQLITE_READONLY": "Make the file and its folder writable, or choose another with --store.",
    "SQLITE_CANTOPEN": "Check that its folder exists and is writable, or choose another --store.",
    "SQLITE_NOTADB": "It is no SQLite file, or a damaged one. Choose another with --store.",
    "SQLITE_CORRUPT": "It is damaged. Restore a backup, or rescue it with sqlite3's .recover.",
}


class SqliteStore(Store):
    """One connection writes; each read borrows its own, and so sees one moment of the file."""

    def __init__(
        self, path: Path, location: str, *, create: bool = False, read_only: bool = False
    ) -> None:
        self.path, self.location, self.read_only = path, location, read_only
        if not create and not os.access(path, os.F_OK):
            raise missing_store(self.location)
        self._lock = threading.Lock()
        self._idle: list[sqlite3.Connection] = []
        with self._explained("opened"):
            self._writer = self._connect()
            try:
                if not read_only:
                    self._prepare()
            except BaseException:
                self._writer.close()
                raise

    def put(self, records: Iterable[Record], *, deleting: Iterable[Key] = ()) -> None:
        rest, doomed = iter(records), list(deleting)
        if (first := list(islice(rest, 1))) or doomed:
            with self._transaction() as writer:
                for kind, keys in groupby(doomed, itemgetter(0)):
                    ids = ((id,) for _, id in keys)
                    writer.executemany(f"DELETE FROM {kind.table} WHERE id = ?", ids)
                for kind, rows in groupby(chain(first, rest), type):
                    writer.executemany(_upsert(kind), map(schema.encoder(kind), rows))

    def get(self, kind: type[R], id: str) -> R | None:
        return self.first(kind, [Is("id", id)])

    def create(self, record: Record) -> bool:
        with self._transaction() as writer:
            statement = f"{_insert(type(record))} ON CONFLICT (id) DO NOTHING"
            return writer.execute(statement, _values(record)).rowcount == 1

    def swap(self, old: R, new: R) -> bool:
        kind = type(old)
        with self._transaction() as writer:
            select = f"SELECT {schema.column_list(kind)} FROM {kind.table} WHERE id = ?"
            stored = writer.execute(select, [old.id]).fetchone()
            if stored is None or _record(kind, stored) != _record(kind, _values(old)):
                return False
            writer.execute(_upsert(kind), _values(new))
            return True

    def scan(
        self,
        kind: type[R],
        where: Where = (),
        *,
        order: Sequence[str] = (),
        limit: int | None = None,
        offset: int = 0,
    ) -> Iterator[R]:
        query = Query(kind)
        sql = (
            f"SELECT {schema.column_list(kind)} FROM {kind.table}"
            f"{query.where(where)}{query.order(order)} LIMIT ? OFFSET ?"
        )
        parameters = [*query.parameters, -1 if limit is None else limit, offset]
        return (_record(kind, row) for row in self._rows(sql, parameters))

    def delete(self, kind: type[Record], where: Where) -> int:
        query = Query(kind)
        sql = f"DELETE FROM {kind.table}{query.where(where)}"
        with self._transaction() as writer:
            return writer.execute(sql, query.parameters).rowcount

    def aggregate(
        self, kind: type[Record], where: Where, by: Sequence[Group], metrics: Mapping[str, Metric]
    ) -> Iterator[Row]:
        query = Query(kind)
        sql, readers = query.aggregation(where, by, metrics)
        return map(schema.row_reader(readers), self._rows(sql, query.parameters))

    def release_space(self) -> None:
        with self._writing() as writer:
            if self._pragma("auto_vacuum") == _INCREMENTAL:
                writer.executescript("PRAGMA incremental_vacuum")  # `execute` frees one page
            else:  # a file of format 1, which has to be rewritten once
                writer.executescript(f"PRAGMA auto_vacuum = {_INCREMENTAL}; VACUUM")
            self._checkpoint()

    def format(self) -> int:
        if self._pragma("application_id") != schema.APPLICATION_ID:
            raise StoreError(
                f"{self.location} is another program's database. Choose another with --store."
            )
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            raise newer_format(self.location, version)
        return version

    def set_format(self, version: int) -> None:
        with self._transaction() as writer:
            writer.execute(f"PRAGMA user_version = {version}")

    def fill_defaults(self) -> None:
        """SQLite gives them with the new column."""

    def is_up_to_date(self) -> bool:
        with self._explained("read"):
            return self.format() == FORMAT_VERSION and not missing_statements(self._writer)

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()
            self._writer.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            file.reading_uri(self.path) if self.read_only else self.path.as_uri(),
            uri=True,
            timeout=LOCK_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.create_function("terms", -1, terms, deterministic=True)
        return connection

    def _prepare(self) -> None:
        writer = self._writer
        # In WAL mode this survives a killed process; a power cut can cost the last batches.
        writer.execute("PRAGMA synchronous = NORMAL")
        writer.execute("PRAGMA cache_size = -32000")
        writer.execute("PRAGMA wal_autocheckpoint = 0")  # see `_checkpoint`
        writer.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        if self._is_empty():
            writer.execute(f"PRAGMA auto_vacuum = {_INCREMENTAL}")
            self._start_log()
        else:
            self.format()
        if missing_statements(writer):
            with self._transaction():
                if self._is_empty():  # another process may have won the race
                    writer.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
                    writer.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                for statement in missing_statements(writer):
                    writer.execute(statement)

    def _start_log(self) -> None:
        """SQLite does not wait for its turn at this, when two processes make one store."""
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                self._writer.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def _is_empty(self) -> bool:
        return self._writer.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchone() is None

    def _pragma(self, name: str) -> int:
        with self._explained("read"):
            return int(self._writer.execute(f"PRAGMA {name}").fetchone()[0])

    def _rows(self, sql: str, parameters: Sequence[Any]) -> Iterator[Sequence[Any]]:
        with self._explained("read"), self._reader() as reader, closing(reader.cursor()) as cursor:
            cursor.execute(sql, parameters)
            while rows := cursor.fetchmany(_FETCH_ROWS):
                yield from rows

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        try:
            reader = self._idle.pop()
        except IndexError:
            reader = self._connect()
        try:
            yield reader
        finally:
            if self.read_only:
                reader.close()  # it would not notice that the store's owner has written since
            else:
                self._idle.append(reader)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        if self.read_only:
            raise StoreError(f"The store {self.location} is read-only. {_MENDS['SQLITE_READONLY']}")
        with self._lock, self._explained("written"):
            yield self._writer

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._writing() as writer:
            writer.execute("BEGIN IMMEDIATE")
            with writer:
                yield writer
            # The batch is safe in the log. On a full disk it is the next one that fails.
            with suppress(OSError, sqlite3.OperationalError):
                if file.log_of(self.path).stat().st_size > LOG_BYTES:
                    self._checkpoint()

    def _checkpoint(self) -> None:
        """Copy the log into the file, while holding the lock that every writer needs.

        Before SQLite 3.51.3, a commit that restarts the log just as another connection begins a
        checkpoint can corrupt the file (sqlite.org/wal.html, "The WAL-Reset Bug"). SQLite's own
        checkpoints run beside writers, so they are off. The one on closing has the file to itself.
        """
        self._writer.execute("BEGIN IMMEDIATE")
        with self._writer, self._reader() as other:
            other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if code not in _MENDS:
                raise
            raise StoreError(
                f"The store {self.location} cannot be {action} ({error}). {_MENDS[code]}"
            ) from error


def _insert(kind: type[Record]) -> str:
    slots = ", ".join("?" * len(columns(kind)))
    return f"INSERT INTO {kind.table} ({schema.column_list(kind)}) VALUES ({slots})"


@per_table
def _upsert(kind: type[Record]) -> str:
    updates = ", ".join(f'"{name}" = excluded."{name}"' for name in columns(kind) if name != "id")
    return f"{_insert(kind)} ON CONFLICT (id) DO UPDATE SET {updates}"


def _values(record: Record) -> list[Any]:
    return schema.encoder(type(record))(record)


def _record(kind: type[R], row: Sequence[Any]) -> R:
    return kind(**schema.decoder(kind)(row))
