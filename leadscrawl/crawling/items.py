"""The item that a spider hands to the pipelines, and the items that come out at the end."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from scrapy.http import Response

from leadscrawl import clock
from leadscrawl.batches import batched
from leadscrawl.crawling.declared_links import Leads
from leadscrawl.extraction.records import Derivation
from leadscrawl.records.base import plain
from leadscrawl.records.facts import Capture, Snapshot
from leadscrawl.records.readings import Offer, Page, Visit
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is, Not

# fmt: off
_OFFER_FIELDS = (
    "name", "price", "regular_price", "currency", "availability", "sku", "gtin", "brand", "image",
)
# fmt: on
_PAGE_FIELDS = ("title", "author", "published", "text", "labels")
_BATCH = 200


@dataclass(slots=True)
class PageItem:
    """One answer of a server, on its way into the store."""

    capture: Capture = field(repr=False)
    snapshot: Snapshot | None = field(default=None, repr=False)
    derivation: Derivation | None = field(default=None, repr=False)
    leads: Leads = field(default_factory=Leads, repr=False)
    layout: str | None = field(default=None, repr=False)  # of a rendered page; few are kept
    on_indexed: Callable[[Self], None] | None = field(default=None, repr=False)

    @classmethod
    def from_response(cls, response: Response) -> Self:
        return cls(capture_of(response))


def capture_of(response: Response) -> Capture:
    meta = response.request.meta if response.request else {}
    return Capture(
        url=response.url,
        status=response.status,
        headers={
            name.decode("latin-1").lower(): values[-1].decode("latin-1")
            for name, values in response.headers.items()
            if values
        },
        body=response.body,
        fetched_at=clock.now(),
        requested_url=next(iter(meta.get("redirect_urls", ())), None),
        depth=meta.get("depth", 0),
        rendered="playwright" in response.flags,
    )


def run_items(store: Store, run: str) -> Iterator[list[dict[str, Any]]]:
    """A flat item for each page of a finished run, in batches. A product comes once."""
    visits = store.scan(Visit, [Is("run", run), Not(Is("page", None))], order=["fetched_at"])
    for batch in batched(visits, _BATCH):
        offers = {o.id: o for o in store.scan(Offer, [In("id", [v.id for v in batch])])}
        pages = {p.id: p for p in store.scan(Page, [In("id", [v.page for v in batch])])}
        yield [
            flat_item(visit, pages.get(visit.page or ""), offers.get(visit.id))
            for visit in batch
            if visit.kind != "product" or visit.id in offers
        ]


def flat_item(visit: Visit, page: Page | None, offer: Offer | None) -> dict[str, Any]:
    item = {
        name: getattr(visit, name) for name in ("url", "site", "kind", "language", "fetched_at")
    }
    item |= {name: getattr(offer, name, None) for name in _OFFER_FIELDS}
    item |= {name: getattr(page, name, None) for name in _PAGE_FIELDS}
    return {name: plain(value) for name, value in item.items()}
