"""Retention: old bodies go, and the history that was read from them stays."""

from datetime import timedelta

from leadscrawl import clock
from leadscrawl.batches import batched
from leadscrawl.config.storage import StoreSettings
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.facts import Body, Snapshot
from leadscrawl.records.readings import Visit
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, In, Is, Metric

_BATCH = 500


def prune(store: Store, settings: StoreSettings) -> int:
    """Delete the bodies that were last fetched too long ago. Returns how many went.

    Each address keeps its newest content, which a 304 confirms, and unread snapshots keep theirs.
    """
    cutoff = clock.now() - timedelta(days=settings.keep_bodies_days)
    old = Between("fetched_at", end=cutoff)
    pruned = 0
    for rows in batched(store.aggregate(Body, [old], ["id"], {"n": Metric("count")}), _BATCH):
        bodies = {row["id"] for row in rows}
        confirmed = [In("body", bodies), Between("fetched_at", cutoff)]
        bodies -= {row["body"] for row in store.aggregate(Snapshot, confirmed, ["body"], {})}
        body_of = {s.id: s.body for s in store.scan(Snapshot, [In("body", bodies)])}
        bodies -= {
            body_of[k.content or ""] for k in scan_among(store, KnownUrl, "content", body_of)
        }
        bodies -= {
            body_of[v.id] for v in scan_among(store, Visit, "id", body_of, [Is("stamp", "")])
        }
        pruned += store.delete(Body, [In("id", bodies), old])
    return pruned
