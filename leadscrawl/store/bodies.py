"""Stored bodies, and the captures that snapshots are loaded as."""

import hashlib
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

import zstandard

from leadscrawl.errors import StoreError
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Body, Capture, Snapshot
from leadscrawl.store.batches import among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import COUNT, Between, In, Is, Where
from leadscrawl.urls import clean_url

# As shares of a whole body's room. A difference between the two gets a new base if that helps.
SMALL_DIFFERENCE = 0.1
LARGE_DIFFERENCE = 0.5


def load_capture(store: Store, snapshot: Snapshot) -> Capture | None:
    """None if retention has pruned its body."""
    body = load_body(store, snapshot.body) if snapshot.body else b""
    layout = load_body(store, snapshot.layout) if snapshot.layout else None
    return None if body is None else as_capture(snapshot, body, layout.decode() if layout else None)


def known_url(store: Store, url: str) -> KnownUrl | None:
    return store.get(KnownUrl, record_id(clean_url(url)))


def boxed_snapshots(store: Store, site: str) -> list[Snapshot]:
    """The pages that were fetched whole and measured, the newest first."""
    # Sorted here, or SQLite would go through all of the site's snapshots in their order.
    found = store.scan(Snapshot, [Is("site", site), Between("layout", ""), Is("status", 200)])
    return sorted(found, key=lambda snapshot: (snapshot.fetched_at, snapshot.id), reverse=True)


def as_capture(snapshot: Snapshot, body: bytes, layout: str | None) -> Capture:
    return Capture(
        url=snapshot.url,
        status=200 if snapshot.status == 304 and body else snapshot.status,
        headers=snapshot.headers or {},
        body=body,
        fetched_at=snapshot.fetched_at,
        requested_url=snapshot.requested_url,
        depth=snapshot.depth,
        rendered=snapshot.rendered,
        layout=layout,
        problem=snapshot.problem,
    )


def pack(data: bytes, fetched_at: datetime | None = None) -> Body:
    """The whole body."""
    return Body(id=_id(data), fetched_at=fetched_at, data=zstandard.compress(data), size=len(data))


def pack_after(store: Store, data: bytes, fetched_at: datetime, previous: str | None) -> Body:
    """The body in the least room, given the id of its address's previous one.

    A difference is always from a whole body, so loading takes two steps however long the history.
    """
    id = _id(data)
    if (same := store.get(Body, id)) and (same.base is None or id == previous):
        return replace(same, fetched_at=fetched_at, only_base=False)
    last = store.get(Body, previous) if previous else None
    base = store.get(Body, last.base) if last and last.base else last
    if last is None or base is None:
        return pack(data, fetched_at)
    try:
        difference = _difference(data, _content(store, base))
        share = len(difference) / len(base.data)
        # After a lasting change, each later day would repeat it.
        is_outdated = (
            share > SMALL_DIFFERENCE
            and last is not base
            and len(_difference(data, _content(store, last))) < len(difference) / 2
        )
    except StoreError:  # a damaged past is told when it is read, and must not cost today's page
        return pack(data, fetched_at)
    if share > LARGE_DIFFERENCE or is_outdated:
        return pack(data, fetched_at)
    return Body(id=id, fetched_at=fetched_at, base=base.id, data=difference, size=len(data))


def load_body(store: Store, id: str) -> bytes | None:
    """The bytes as they were fetched. None if retention has pruned them."""
    body = store.get(Body, id)
    return None if body is None or body.only_base else _content(store, body)


def drop_bodies(store: Store, ids: Collection[str], where: Where = ()) -> int:
    """Those that meet `where` can no longer be loaded. Returns how many that is.

    One that others are built on keeps its room, until `drop_unused_bases` finds them gone.
    """
    bases = _bases(store, ids)
    dropped = store.delete(Body, [In("id", set(ids) - bases), *where])
    for id in bases:
        if (base := store.first(Body, [Is("id", id), *where])) and not base.only_base:
            dropped += store.swap(base, replace(base, only_base=True))
    return dropped


def drop_unused_bases(store: Store) -> int:
    """Delete the dropped bodies that no other is built on any more. Returns how many."""
    kept = {row["id"] for row in store.aggregate(Body, [Is("only_base", True)], ["id"], COUNT)}
    unused = among("id", kept - _bases(store, kept))
    return sum(store.delete(Body, [some, Is("only_base", True)]) for some in unused)


def _bases(store: Store, ids: Collection[str]) -> set[str]:
    rows = (store.aggregate(Body, [some], ["base"], COUNT) for some in among("base", ids))
    return {row["base"] for each in rows for row in each}


def _id(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _dictionary(base: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(base, dict_type=zstandard.DICT_TYPE_RAWCONTENT)


def _difference(data: bytes, base: bytes) -> bytes:
    # With its default tables, zstd forgets the start of a base of a megabyte.
    reach = max((len(base) + len(data)).bit_length(), zstandard.WINDOWLOG_MIN)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        3, source_size=len(data), dict_size=len(base), window_log=reach, hash_log=min(reach - 2, 22)
    )
    packer = zstandard.ZstdCompressor(dict_data=_dictionary(base), compression_params=parameters)
    return packer.compress(data)


def _content(store: Store, body: Body) -> bytes:
    damage = f"The store {store.location} is damaged: body {body.id} cannot be read."
    base = store.get(Body, body.base) if body.base else None
    if body.base and base is None:
        raise StoreError(f"{damage} Restore a backup.")
    try:
        dictionary = _dictionary(_content(store, base)) if base else None
        return zstandard.ZstdDecompressor(dictionary).decompress(body.data)
    except zstandard.ZstdError as error:
        raise StoreError(f"{damage} Restore a backup.") from error
