"""Write what snapshots yielded, without doubling what is already known."""

from collections.abc import Sequence
from typing import TypeVar

from leadscrawl.extraction.records import Derivation
from leadscrawl.ingest.addresses import address_records
from leadscrawl.records.base import Record
from leadscrawl.records.mentions import Mention
from leadscrawl.records.readings import Derived, Offer, Page
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In

D = TypeVar("D", bound=Derived)


def index(store: Store, derivations: Sequence[Derivation], *, again: bool = False) -> None:
    """With `again`, what an earlier reading of these snapshots left is taken away first.

    The visits' stamps are written last, so work that a crash cut off is still queued.
    """
    if again:
        snapshots = [derivation.snapshot.id for derivation in derivations]
        store.delete(Offer, [In("id", snapshots)])
        for versioned in (Page, Mention):
            store.delete(versioned, [In("snapshot", snapshots)])
    read = [derivation for derivation in derivations if derivation.visit.stamp]
    records: list[Record] = [
        *_earliest(store, Page, [d.page for d in read if d.page]),
        *_earliest(store, Mention, [mention for d in read for mention in d.mentions]),
        *(d.offer for d in read if d.offer),
        *address_records(store, derivations),
        *(d.visit for d in derivations),
    ]
    store.put(records)


def _earliest(store: Store, kind: type[D], records: list[D]) -> list[D]:
    """Those that no earlier snapshot showed."""
    if not records:
        return []
    latest_first = sorted(records, key=lambda record: record.fetched_at, reverse=True)
    by_id = {record.id: record for record in latest_first}
    for stored in store.scan(kind, [In("id", list(by_id))]):
        if stored.fetched_at < by_id[stored.id].fetched_at:
            del by_id[stored.id]
    return list(by_id.values())
