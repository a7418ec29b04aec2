"""Reading and deleting by many values, in as few requests as both stores allow."""

from collections.abc import Iterable, Iterator

from leadscrawl.batches import batched
from leadscrawl.records.base import Record
from leadscrawl.store.interface import R, Store
from leadscrawl.store.query import In, Where

BATCH_VALUES = 2000  # well within SQLite's variables and a search server's terms


def scan_among(
    store: Store, kind: type[R], field: str, values: Iterable[str], where: Where = ()
) -> Iterator[R]:
    for condition in among(field, values):
        yield from store.scan(kind, [condition, *where])


def delete_among(store: Store, kind: type[Record], field: str, values: Iterable[str]) -> None:
    for condition in among(field, values):
        store.delete(kind, [condition])


def among(field: str, values: Iterable[str]) -> Iterator[In]:
    return (In(field, batch) for batch in batched(sorted(set(values)), BATCH_VALUES))
