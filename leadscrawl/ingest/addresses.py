"""The newest state of each address, and its links."""

from collections.abc import Sequence
from dataclasses import replace

from leadscrawl.extraction.records import Derivation
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.base import Record, record_id
from leadscrawl.records.readings import Link
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Key, Store
from leadscrawl.store.query import In
from leadscrawl.text import squash
from leadscrawl.urls import absolute, url_key


def tile_key(url: str | None, name: str | None) -> str:
    """What a listed product is known by: its page's address, or its name if it has no page."""
    return url_key(url) if url else f"#{squash(name or '')}"


def address_writes(
    store: Store, derivations: Sequence[Derivation], *, live: bool = False
) -> tuple[list[Record], list[Key]]:
    """The new state of each address and its changed links, and the links to delete.

    A `live` answer is newer than those of other runs, even if our clock has been set back.
    """
    urls = [u for d in derivations for u in (d.snapshot.url, d.snapshot.requested_url) if u]
    before = {k.url: k for k in store.scan(KnownUrl, [In("id", [record_id(u) for u in urls])])}
    after: dict[str, KnownUrl] = {}
    links: dict[str, list[Link]] = {}
    for derivation in derivations:
        snapshot = derivation.snapshot
        for url in filter(None, (snapshot.requested_url, snapshot.url)):
            known = after.get(url) or before.get(url)
            is_later_run = live and known and known.run != snapshot.run
            if known is None or is_later_run or known.fetched_at <= snapshot.fetched_at:
                after[url] = _advance(known, url, derivation)
                if after[url].links != (known and known.links):
                    links[url] = derivation.links if after[url].links else []
    relinked = [url for url in links if url in before and before[url].links]
    outdated: list[Key] = [(Link, link.id) for link in scan_among(store, Link, "url", relinked)]
    return [*(link for page in links.values() for link in page), *after.values()], outdated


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
    dead = replace(seen, dead_since=(known and known.dead_since) or snapshot.fetched_at)
    if url != snapshot.url:
        return replace(dead, redirects_to=snapshot.url)
    if 300 <= snapshot.status < 400 and "location" in headers:
        return replace(dead, redirects_to=absolute(url, headers["location"]))
    if kind == "gone":
        return replace(dead, kind=kind)
    if kind in (None, "blocked"):
        # No news of the page itself: what was known of it stands.
        return replace(
            known or seen,
            snapshot=seen.snapshot,
            run=seen.run,
            fetched_at=seen.fetched_at,
            status=seen.status,
            downloaded_at=(known.downloaded_at or known.fetched_at) if known else None,
        )
    is_doubtful = derivation.surprising
    if known and known.snapshot == snapshot.id:  # this is a better reading of the same page
        seen.was_product = False
        is_doubtful |= not (known.etag or known.last_modified)
    is_doubtful |= seen.was_product and kind != "product"  # perhaps a placeholder
    confirmed = known if snapshot.status == 304 else None
    listed = (o for o in derivation.observations if o.source != "page" and o.main and o.price)
    return replace(
        seen,
        kind=kind,
        was_product=seen.was_product or kind == "product",
        content=snapshot.id,
        etag=None if is_doubtful else headers.get("etag"),
        last_modified=None if is_doubtful else headers.get("last-modified"),
        downloaded_at=(confirmed.downloaded_at or confirmed.fetched_at)
        if confirmed
        else seen.fetched_at,
        tiles=[tile_key(o.url if o.has_page else None, o.name) for o in listed],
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
