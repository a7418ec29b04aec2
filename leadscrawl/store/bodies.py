"""Stored bodies, and the captures that snapshots are loaded as."""

import hashlib
from datetime import datetime

import zstandard

from leadscrawl.errors import StoreError
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Body, Capture, Snapshot
from leadscrawl.store.interface import Store
from leadscrawl.urls import clean_url


def load_capture(store: Store, snapshot: Snapshot) -> Capture | None:
    """None if retention has pruned its body."""
    body = _unpack(store, snapshot.body) if snapshot.body else b""
    layout = _unpack(store, snapshot.layout) if snapshot.layout else None
    return None if body is None else as_capture(snapshot, body, layout.decode() if layout else None)


def known_url(store: Store, url: str) -> KnownUrl | None:
    return store.get(KnownUrl, record_id(clean_url(url)))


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
    digest = hashlib.sha256(data).hexdigest()
    return Body(id=digest, fetched_at=fetched_at, data=zstandard.compress(data), size=len(data))


def _unpack(store: Store, id: str) -> bytes | None:
    body = store.get(Body, id)
    try:
        return zstandard.decompress(body.data) if body else None
    except zstandard.ZstdError as error:
        raise StoreError(
            f"The store {store.location} is damaged: body {id} cannot be read. Restore a backup."
        ) from error
