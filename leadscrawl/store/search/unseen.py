"""Searches see writes only after a refresh, which is costly. This knows when one is needed."""

import threading
from collections.abc import Callable, Collection

from leadscrawl.records.base import Record
from leadscrawl.store.query import In, Is, Where

MAX_VALUES = 20_000  # that are remembered of one table; past it, any record may be unseen


class Unseen:
    """The writes to one table since its last refresh."""

    def __init__(self, kind: type[Record]) -> None:
        self.any = True  # another process may just have written
        self.own = False  # whether this one ever has
        self._fields = {"id", *(index[0] for index in kind.indexes)}
        self._values: set[tuple[str, object]] | None = None  # None: not known
        self._lock = threading.Lock()

    def add(self, record: Record | None) -> None:
        """None stands for a deletion."""
        with self._lock:
            self.any = self.own = True
            if record and self._values is not None:
                self._values.update((name, getattr(record, name)) for name in self._fields)
                if len(self._values) > MAX_VALUES:
                    self._values = None

    def may_match(self, where: Where) -> bool:
        """False only if no record that was written meets the conditions."""
        with self._lock:
            written = self._values
            return written is None or all(
                any((condition.field, value) in written for value in _sought(condition))
                for condition in where
                if isinstance(condition, Is | In) and condition.field in self._fields
            )

    def show(self, refresh: Callable[[], None]) -> None:
        with self._lock:
            if self.any:
                refresh()
                self.any, self._values = False, set()


def _sought(condition: Is | In) -> Collection[object]:
    return condition.values if isinstance(condition, In) else [condition.value]
