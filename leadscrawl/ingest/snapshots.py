"""Keep captures as snapshots, queued for reading."""

from dataclasses import replace
from datetime import datetime

from leadscrawl import clock
from leadscrawl.errors import StoreError
from leadscrawl.extraction.records import bare_visit
from leadscrawl.records.base import Record, record_id
from leadscrawl.records.facts import Body, Capture, Snapshot
from leadscrawl.store.bodies import as_capture, known_url, load_capture, pack, pack_after
from leadscrawl.store.interface import Store
from leadscrawl.urls import clean_url

CHANGING_HEADERS = frozenset({"date", "age"})  # they tell a cache's older copy
# What reading and revalidating a page need. Cookies and the like are never stored.
KEPT_HEADERS = frozenset(
    {"content-type", "content-language", "etag", "last-modified", "location", "server"}
    | {"retry-after", "cf-mitigated", "x-amzn-waf-action", "x-datadome", "x-wp-totalpages"}
    | CHANGING_HEADERS
)


def keep(store: Store, capture: Capture, site: str, run: str) -> tuple[Snapshot, Capture]:
    """Store it, queued for reading. Returns the capture as a later replay would load it."""
    url = clean_url(capture.url)
    requested = capture.requested_url and clean_url(capture.requested_url)
    fetched_at = clock.utc(capture.fetched_at or clock.now())
    body = _packed(store, url, capture.body, fetched_at) if capture.body else None
    layout = pack(capture.layout.encode()) if capture.layout else None
    snapshot = Snapshot(
        id=snapshot_id(replace(capture, fetched_at=fetched_at)),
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
        snapshot = _confirming(snapshot, _newest_content(store, url))
    records: list[Record] = [*filter(None, (body, layout)), snapshot, bare_visit(snapshot)]
    store.put(records)
    loaded = load_capture(store, snapshot) if capture.status == 304 else None
    return snapshot, loaded or as_capture(snapshot, capture.body, capture.layout)


def snapshot_id(capture: Capture) -> str:
    """The same for the same fetch, however often it is kept."""
    requested = capture.requested_url and clean_url(capture.requested_url)
    return record_id(clean_url(capture.url), requested, capture.fetched_at)


def add_layout(store: Store, snapshot: Snapshot, layout: str) -> None:
    """Keep the bounding boxes that were taken of a stored page."""
    body = pack(layout.encode())
    store.put([body, replace(snapshot, layout=body.id)])


def _packed(store: Store, url: str, data: bytes, fetched_at: datetime) -> Body:
    try:
        with store.without_waiting():
            earlier = _newest_content(store, url)
            return pack_after(store, data, fetched_at, earlier.body if earlier else None)
    except StoreError:  # whole, it can wait on disk for a server that is away
        return pack(data, fetched_at)


def _newest_content(store: Store, url: str) -> Snapshot | None:
    known = known_url(store, url)
    return store.get(Snapshot, known.content) if known and known.content else None


def _confirming(answer: Snapshot, earlier: Snapshot | None) -> Snapshot:
    if earlier is None:
        return replace(answer, problem="304 for a page that is not stored")
    renewed = {"etag", "last-modified", *CHANGING_HEADERS}
    kept = {name: value for name, value in earlier.headers.items() if name not in CHANGING_HEADERS}
    return replace(
        answer,
        headers=kept | {name: value for name, value in answer.headers.items() if name in renewed},
        body=earlier.body,
        layout=earlier.layout,
        rendered=earlier.rendered,
    )
