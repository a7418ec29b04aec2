"""What every report and export gives: typed columns and their rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

from leadscrawl.records.base import ColumnType, Record, columns
from leadscrawl.store.query import Row

T = TypeVar("T")
Columns = Mapping[str, ColumnType]

BATCH = 500  # records looked up with one request


@dataclass(frozen=True)
class Result:
    """Each row is a dict with exactly the keys of `columns`. Any value may be None."""

    columns: Columns
    rows: Iterable[Row]
    total: int | None = None  # how many there are of `unit`, whatever the limit and offset
    unit: str = "rows"  # what the limit and offset count
    notes: Sequence[str] = ()  # what a reader must know in order to trust the figures
    sortable: Sequence[str] = ()

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def loaded(self) -> "Result":
        """With its rows in a list, so that it outlives the store."""
        return replace(self, rows=list(self.rows))


@dataclass(frozen=True)
class Streamed:
    """Rows that are read from the store, in bounded memory, each time that they are iterated."""

    read: Callable[[], Iterator[Row]]

    def __iter__(self) -> Iterator[Row]:
        return self.read()


def columns_of(kind: type[Record], names: str) -> dict[str, ColumnType]:
    return {name: columns(kind)[name] for name in names.split()}


def picked(record: Record, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def batches(values: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
