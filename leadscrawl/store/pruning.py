"""Retention: old bodies go, and the history that was read from them stays."""

import logging
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import cache

from leadscrawl import clock
from leadscrawl.batches import batched
from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import StoreError
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.facts import Body, Snapshot
from leadscrawl.records.readings import Visit
from leadscrawl.store.batches import scan_among
from leadscrawl.store.bodies import drop_bodies, drop_unused_bases
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import held_leases
from leadscrawl.store.query import COUNT, Between, In, Is, Where

logger = logging.getLogger(__name__)

Unread = Callable[[str], list[Where]]  # for a site, each kind of visit that waits to be read again
_BATCH = 500


def prune(store: Store, settings: StoreSettings, unread: Unread = lambda _: []) -> int:
    """Delete the bodies that were last fetched too long ago. Returns how many went.

    Each address keeps its newest content, which a 304 confirms. A snapshot keeps its body while
    it has never been read, while its visit is `unread`, and while its site is being worked on.
    """
    cutoff = clock.now() - timedelta(days=settings.keep_bodies_days)
    old, unread = Between("fetched_at", end=cutoff), cache(unread)
    # Read out first: while a scan is open, SQLite's log grows by all that is written.
    ids = [row["id"] for row in store.aggregate(Body, [old], ["id"], COUNT)]
    pruned = 0
    for batch in batched(ids, _BATCH):
        if needless := _needless(store, set(batch), cutoff, unread):
            pruned += drop_bodies(store, needless, [old])
    if drop_unused_bases(store) or pruned:
        give_space_back(store)
    return pruned


def give_space_back(store: Store) -> None:
    """After a deletion, which stands even if this fails."""
    try:
        store.release_space()
    except StoreError as error:
        logger.warning("The freed space stays in the store, for new records. %s", error)


def _needless(store: Store, bodies: set[str], cutoff: datetime, unread: Unread) -> set[str]:
    confirmed = [In("body", bodies), Between("fetched_at", cutoff)]
    bodies -= {row["body"] for row in store.aggregate(Snapshot, confirmed, ["body"], {})}
    body_of: dict[str, str] = {}
    by_site: dict[str, list[str]] = {}
    for snapshot in store.scan(Snapshot, [In("body", bodies)]):
        body_of[snapshot.id] = snapshot.body or ""
        by_site.setdefault(snapshot.site, []).append(snapshot.id)
    needed = {known.content or "" for known in scan_among(store, KnownUrl, "content", body_of)}
    needed |= body_of.keys() - _visits(store, body_of, [])
    busy = held_leases(store, by_site)
    for site, snapshots in by_site.items():
        waiting: list[Where] = [[]] if site in busy else [[Is("stamp", "")], *unread(site)]
        for where in waiting:
            needed |= _visits(store, snapshots, where)
    # A body without a snapshot is of a batch that has yet to arrive whole.
    return set(body_of.values()) - {body_of[snapshot] for snapshot in needed}


def _visits(store: Store, ids: Iterable[str], where: Where) -> set[str]:
    return {visit.id for visit in scan_among(store, Visit, "id", ids, where)}
