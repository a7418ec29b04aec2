"""Retention: old bodies go, and the history that was read from them stays."""

from datetime import timedelta

from leadscrawl import clock
from leadscrawl.batches import batched
from leadscrawl.config.storage import StoreSettings
from leadscrawl.records.facts import Body, Snapshot
from leadscrawl.records.readings import KnownUrl, Visit
from leadscrawl.store.batches import BATCH_VALUES, among, scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, In, Is, Metric


def prune(store: Store, settings: StoreSettings) -> int:
    """Delete the bodies that were last fetched too long ago. Returns how many went.

    Each address keeps its newest content, which a 304 confirms, and unread snapshots keep theirs.
    """
    cutoff = clock.now() - timedelta(days=settings.keep_bodies_days)
    old = Between("fetched_at", end=cutoff)
    pruned = 0
    for rows in batched(store.aggregate(Body, [old], ["id"], {"n": Metric("count")}), BATCH_VALUES):
        bodies = {row["id"] for row in rows}
        users = list(store.scan(Snapshot, [In("body", bodies)]))
        ids = [snapshot.id for snapshot in users]
        needed = {k.content for k in scan_among(store, KnownUrl, "content", ids)}
        needed |= {visit.id for visit in scan_among(store, Visit, "id", ids, [Is("stamp", "")])}
        bodies -= {s.body for s in users if s.id in needed or s.fetched_at >= cutoff}
        pruned += sum(store.delete(Body, [c, old]) for c in among("id", bodies))
    return pruned
