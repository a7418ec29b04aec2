"""Write what snapshots yielded, without doubling what is already known."""

from collections.abc import Sequence
from typing import TypeVar

from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.records import Derivation
from leadscrawl.ingest.addresses import address_records
from leadscrawl.ingest.mentions import mention_writes
from leadscrawl.records.base import Record
from leadscrawl.records.readings import Derived, Offer, Page
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In

D = TypeVar("D", bound=Derived)


def index(
    store: Store, derivations: Sequence[Derivation], analyser: Analyser, *, again: bool = False
) -> None:
    """Store the records and the visits' stamps, in one step.

    With `again`, what an earlier reading of these snapshots left goes in that same step.
    """
    read = [derivation for derivation in derivations if derivation.visit.stamp]
    snapshots = {derivation.snapshot.id for derivation in derivations} if again else set()
    mentions, outdated = mention_writes(store, derivations, analyser, again=again)
    outdated += [(Offer, id) for id in snapshots]
    outdated += [(Page, page.id) for page in scan_among(store, Page, "snapshot", snapshots)]
    records: list[Record] = [
        *_earliest(store, Page, [d.page for d in read if d.page]),
        *mentions,
        *(d.offer for d in read if d.offer),
        *address_records(store, derivations),
        *(d.visit for d in derivations),
    ]
    store.put(records, deleting=outdated)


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
