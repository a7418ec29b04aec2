"""The newest state of each address, and its links."""

from collections.abc import Sequence
from dataclasses import replace

from leadscrawl.extraction.records import Derivation
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.base import Record, record_id
from leadscrawl.records.readings import Link
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In
from leadscrawl.urls import absolute


def address_records(store: Store, derivations: Sequence[Derivation]) -> list[Record]:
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
