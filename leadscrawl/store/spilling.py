"""A mapping that keeps what does not fit in memory in a temporary file."""

import heapq
import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

from leadscrawl.errors import StoreError

V = TypeVar("V")

IN_MEMORY = 5000  # values; a crawl within the default budget never needs the file
_FETCH_ROWS = 200


class Spilling(Mapping[str, V]):
    """In the order of insertion. A value may come back as a copy: set it again after changing it.

    Only this process can reach the file, which vanishes with it, so pickles are safe there.
    """

    def __init__(self, items: Iterable[tuple[str, V]] = ()) -> None:
        self._near: dict[str, V] = {}
        self._spilled = False
        for key, value in items:
            self[key] = value

    def __setitem__(self, key: str, value: V) -> None:
        if len(self._near) < IN_MEMORY or key in self._near:
            self._near[key] = value
            return
        self._spilled = True
        upsert = (
            "INSERT INTO far VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value"
        )
        self._run(upsert, key, pickle.dumps(value))

    def __getitem__(self, key: str) -> V:
        if key not in self._near and (
            rows := self._run("SELECT value FROM far WHERE key = ?", key)
        ):
            value: V = pickle.loads(rows[0][0])
            return value
        return self._near[key]

    def __contains__(self, key: object) -> bool:
        return key in self._near or bool(self._run("SELECT 1 FROM far WHERE key = ?", key))

    def __len__(self) -> int:
        rows = self._run("SELECT max(rowid) FROM far")
        return len(self._near) + (rows[0][0] if rows else 0)

    def __iter__(self) -> Iterator[str]:
        yield from self._near
        yield from (key for key, _ in self._far("rowid", 0))

    def each(self) -> Iterator[V]:
        """Like `values()`, without a look-up for each."""
        yield from self._near.values()
        yield from (pickle.loads(value) for _, value in self._far("rowid", 0))

    def by_key(self) -> Iterator[V]:
        """The values, in the order of their keys."""
        far = ((key, pickle.loads(value)) for key, value in self._far("key", ""))
        return (value for _, value in heapq.merge(sorted(self._near.items()), far))

    def _far(self, order: str, after: object) -> Iterator[tuple[str, bytes]]:
        select = f"SELECT {order}, key, value FROM far WHERE {order} > ? ORDER BY 1 LIMIT ?"
        while rows := self._run(select, after, _FETCH_ROWS):
            after = rows[-1][0]
            yield from (row[1:] for row in rows)

    def _run(self, statement: str, *parameters: object) -> list[Any]:
        try:
            return self._file.execute(statement, parameters).fetchall() if self._spilled else []
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"A temporary file cannot be written ({error}). Free some space, or name another "
                "folder in $TMPDIR, then run the same command again."
            ) from error

    @cached_property
    def _file(self) -> sqlite3.Connection:
        file = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, file.close)
        file.executescript("PRAGMA journal_mode = OFF; CREATE TABLE far (key TEXT UNIQUE, value)")
        return file
