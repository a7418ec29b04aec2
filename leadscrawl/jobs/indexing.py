"""Write what snapshots yielded, without doubling what is already known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from leadscrawl.extraction.records import Derivation
from leadscrawl.records.base import Record, record_id
from leadscrawl.records.readings import Derived, KnownUrl, Link, Mention, Offer, Page
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In
from leadscrawl.urls import absolute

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
        *_addresses(store, derivations),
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


def _addresses(store: Store, derivations: Sequence[Derivation]) -> list[Record]:
    """The new state of each address, and its links where they changed."""
    urls = [u for d in derivations for u in (d.snapshot.url, d.snapshot.requested_url) if u]
    before = {k.url: k for k in store.scan(KnownUrl, [In("id", [record_id(u) for u in urls])])}
    after: dict[str, KnownUrl] = {}
    links: dict[str, list[Link]] = {}
    for derivation in derivations:
        snapshot = derivation.snapshot
        for url in filter(None, (snapshot.requested_url, snapshot.url)):
            known = after.get(url) or before.get(url)
            if known is None or known.fetched_at <= snapshot.fetched_at:
                after[url] = _advance(known, url, derivation)
                if after[url].links != (known and known.links):
                    links[url] = derivation.links if after[url].links else []
    if outdated := [url for url in links if url in before and before[url].links]:
        store.delete(Link, [In("url", outdated)])
    return [*(link for page in links.values() for link in page), *after.values()]


def _advance(known: KnownUrl | None, url: str, derivation: Derivation) -> KnownUrl:
    snapshot, kind = derivation.snapshot, derivation.visit.kind
    seen = KnownUrl(
        id=record_id(url),
        site=snapshot.site,
        url=url,
        snapshot=snapshot.id,
        run=snapshot.run,
        fetched_at=snapshot.fetched_at,
        status=snapshot.status,
        depth=min(snapshot.depth, known.depth) if known else snapshot.depth,
        was_product=bool(known and known.was_product),
    )
    headers = snapshot.headers or {}
    if url != snapshot.url:
        return replace(seen, redirects_to=snapshot.url)
    if 300 <= snapshot.status < 400 and "location" in headers:
        return replace(seen, redirects_to=absolute(url, headers["location"]))
    if kind == "gone":
        return replace(seen, kind=kind)
    if kind in (None, "blocked"):
        # No news of the page itself: what was known of it stands.
        return replace(
            known or seen,
            snapshot=seen.snapshot,
            run=seen.run,
            fetched_at=seen.fetched_at,
            status=seen.status,
        )
    if known and known.snapshot == snapshot.id:
        seen.was_product = False  # this is a better reading of the same page
    return replace(
        seen,
        kind=kind,
        was_product=seen.was_product or kind == "product",
        content=snapshot.id,
        etag=headers.get("etag"),
        last_modified=headers.get("last-modified"),
        # A surveyed page's links are written when a model has read it.
        links=_digest(derivation.links) if derivation.visit.stamp else None,
    )


def _digest(links: list[Link]) -> str | None:
    if not links:
        return None
    first = links[0]
    return record_id(
        (first.kind, first.category, first.country, first.language),
        [(k.target, k.anchor, k.sentiment, k.nofollow, k.navigation) for k in links],
    )
