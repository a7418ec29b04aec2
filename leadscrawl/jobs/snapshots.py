"""Keep captures as snapshots, and get them back."""

import hashlib
from dataclasses import replace
from datetime import datetime

import zstandard

from leadscrawl import clock
from leadscrawl.errors import StoreError
from leadscrawl.extraction.records import bare_visit
from leadscrawl.records.base import Record, record_id
from leadscrawl.records.facts import Body, Capture, Snapshot
from leadscrawl.records.readings import KnownUrl
from leadscrawl.store.interface import Store
from leadscrawl.urls import clean_url

# What reading and revalidating a page need. Cookies and the like are never stored.
KEPT_HEADERS = frozenset(
    {"content-type", "content-language", "etag", "last-modified", "location", "server"}
    | {"retry-after", "cf-mitigated", "x-amzn-waf-action", "x-datadome"}
)


def keep(store: Store, capture: Capture, site: str, run: str) -> tuple[Snapshot, Capture]:
    """Store it, queued for reading. Returns the capture as a later replay would load it."""
    url = clean_url(capture.url)
    requested = capture.requested_url and clean_url(capture.requested_url)
    fetched_at = clock.utc(capture.fetched_at or clock.now())
    body = _pack(capture.body, fetched_at) if capture.body else None
    layout = _pack(capture.layout.encode()) if capture.layout else None
    snapshot = Snapshot(
        id=record_id(url, requested, fetched_at),
        site=site,
        url=url,
        run=run,
        fetched_at=fetched_at,
        status=capture.status,
        headers={name: value for name, value in capture.headers.items() if name in KEPT_HEADERS},
        body=body.id if body else None,
        layout=layout.id if layout else None,
        requested_url=None if requested == url else requested,
        depth=capture.depth,
        rendered=capture.rendered,
        problem=capture.problem,
    )
    if capture.status == 304:
        snapshot = _confirming(store, snapshot)
    records: list[Record] = [*filter(None, (body, layout)), snapshot, bare_visit(snapshot)]
    store.put(records)
    loaded = load_capture(store, snapshot) if capture.status == 304 else None
    return snapshot, loaded or _capture(snapshot, capture.body, capture.layout)


def add_layout(store: Store, snapshot: Snapshot, layout: str) -> None:
    body = _pack(layout.encode())
    store.put([body, replace(snapshot, layout=body.id)])


def load_capture(store: Store, snapshot: Snapshot) -> Capture | None:
    """None if retention has pruned its body."""
    body = _unpack(store, snapshot.body) if snapshot.body else b""
    layout = _unpack(store, snapshot.layout) if snapshot.layout else None
    return None if body is None else _capture(snapshot, body, layout.decode() if layout else None)


def known_url(store: Store, url: str) -> KnownUrl | None:
    return store.get(KnownUrl, record_id(clean_url(url)))


def _confirming(store: Store, answer: Snapshot) -> Snapshot:
    known = known_url(store, answer.url)
    earlier = store.get(Snapshot, known.content) if known and known.content else None
    if earlier is None:
        return replace(answer, problem="304 for a page that is not stored")
    validators = {n: v for n, v in answer.headers.items() if n in ("etag", "last-modified")}
    return replace(
        answer,
        headers=earlier.headers | validators,
        body=earlier.body,
        layout=earlier.layout,
        rendered=earlier.rendered,
    )


def _capture(snapshot: Snapshot, body: bytes, layout: str | None) -> Capture:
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


def _pack(data: bytes, fetched_at: datetime | None = None) -> Body:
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
