"""The one interface behind which records are kept."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Self, TypeVar

from leadscrawl.errors import StoreError
from leadscrawl.records.base import Record
from leadscrawl.store.query import Group, Metric, Row, Where

FORMAT_VERSION = 2

R = TypeVar("R", bound=Record)
Key = tuple[type[Record], str]  # a table and an id


class Store(ABC):
    """Safe to share between threads. A read sees every write that has returned."""

    location: str  # for messages, without secrets
    read_only = False  # if it is known beforehand that writing would fail

    @abstractmethod
    def put(self, records: Iterable[Record], *, deleting: Iterable[Key] = ()) -> None:
        """Write records of any tables, replacing those with the same ids.

        The records named in `deleting` go in the same step, unless they are also written.
        After a crash, the step has happened whole or not at all.
        """

    @abstractmethod
    def get(self, kind: type[R], id: str) -> R | None: ...

    def without_waiting(self) -> AbstractContextManager[None]:
        """In this block and thread, a read raises StoreError at once if the server is away."""
        return nullcontext()

    @abstractmethod
    def create(self, record: Record) -> bool:
        """Write the record unless its id is taken. True if it was written."""

    @abstractmethod
    def swap(self, old: R, new: R) -> bool:
        """Write `new` only if the stored record still equals `old`. True if it was written."""

    @abstractmethod
    def scan(
        self,
        kind: type[R],
        where: Where = (),
        *,
        order: Sequence[str] = (),
        limit: int | None = None,
        offset: int = 0,
    ) -> Iterator[R]:
        """Matching records, in bounded memory. The store may be written to meanwhile.

        `order` names fields, with "-" for descending; missing values come last, and ids break
        ties. Without `order`, any order.
        """

    @abstractmethod
    def delete(self, kind: type[Record], where: Where) -> int:
        """Returns how many were deleted."""

    @abstractmethod
    def aggregate(
        self, kind: type[Record], where: Where, by: Sequence[Group], metrics: Mapping[str, Metric]
    ) -> Iterator[Row]:
        """A row for each group, in the order of its keys, missing values first.

        Without `by`, exactly one row.
        """

    @abstractmethod
    def release_space(self) -> None:
        """Give the room that deleted bodies took back to the disk."""

    @abstractmethod
    def format(self) -> int:
        """The version of the stored data. Raises StoreError for one that is newer than ours."""

    @abstractmethod
    def set_format(self, version: int) -> None:
        """For migrations: all that was written before is in this format."""

    @abstractmethod
    def fill_defaults(self) -> None:
        """For migrations: give old records the defaults of the fields that they lack."""

    @abstractmethod
    def close(self) -> None: ...

    def first(self, kind: type[R], where: Where = (), *, order: Sequence[str] = ()) -> R | None:
        return next(iter(list(self.scan(kind, where, order=order, limit=1))), None)

    def count(self, kind: type[Record], where: Where = ()) -> int:
        (row,) = self.aggregate(kind, where, (), {"count": Metric("count")})
        return int(row["count"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class MissingStoreError(StoreError):
    """Nothing has been stored there yet."""


def missing_store(location: str) -> StoreError:
    return MissingStoreError(
        f"There is no store at {location}. Run 'leadscrawl crawl SITE' first, "
        "or name the store with --store."
    )


def newer_format(location: str, found: int) -> StoreError:
    return StoreError(
        f"The store {location} has format {found}, and this leadscrawl reads up to "
        f"{FORMAT_VERSION}. Upgrade leadscrawl; the store was left untouched."
    )
