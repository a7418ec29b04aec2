"""What every report and export gives: typed columns and their rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from leadscrawl.config.project import Config
from leadscrawl.records.base import ColumnType, Record, columns
from leadscrawl.records.offers import ListedProduct
from leadscrawl.reports.frames import data_frame
from leadscrawl.store.query import Row

Columns = Mapping[str, ColumnType]

# Columns for programs to follow, not for people to read.
IDS = ("product", "snapshot", "match", "run", "mention", "sentence")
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
    title: str = "Results"  # of its sheet in a workbook
    headings: Mapping[str, str] = field(default_factory=dict)  # in place of the usual wording
    # What it was made from, and so must not be saved over.
    config: Config | None = field(default=None, compare=False, repr=False)
    inputs: Sequence[str] = ()

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def loaded(self) -> "Result":
        """With its rows in a list, so that it outlives the store."""
        return replace(self, rows=list(self.rows))

    def to_pandas(self) -> Any:
        """A data frame, with money as floating-point numbers and times in UTC."""
        return data_frame(self.columns, self.rows)


@dataclass(frozen=True)
class Streamed:
    """Rows that are read from the store, in bounded memory, each time that they are iterated."""

    read: Callable[[], Iterator[Row]]

    def __iter__(self) -> Iterator[Row]:
        return self.read()


def columns_of(kind: type[Record], names: str) -> dict[str, ColumnType]:
    """The types of the record's fields that `names` lists, separated by spaces."""
    return {name: columns(kind)[_field(kind, name)] for name in names.split()}


def picked(record: Record, names: Iterable[str]) -> dict[str, Any]:
    """A row with those fields of the record."""
    return {name: getattr(record, _field(type(record), name)) for name in names}


def _field(kind: type[Record], name: str) -> str:
    """Every report calls a product's id "product"."""
    return "id" if name == "product" and kind is ListedProduct else name
