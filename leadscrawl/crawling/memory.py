"""What earlier crawls left in the store, from which a crawl starts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from leadscrawl import clock
from leadscrawl.crawling.known import Known, KnownProduct
from leadscrawl.ingest.addresses import tile_key
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Is
from leadscrawl.urls import site_of_key

LATELY = timedelta(days=14)  # offers run for a week or two, and their end is the next change


@dataclass(slots=True)
class Memory:
    site: str
    last_crawl: datetime | None = None
    known: dict[str, Known] = field(default_factory=dict)  # by URL
    products: list[KnownProduct] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)  # the tiles' keys, by the list's URL


def recall(store: Store, site: str) -> Memory:
    """What is known of the site now. A product in doubt is to be asked for unconditionally."""
    here, now = [Is("site", site)], clock.now()
    ended = store.first(Run, here, order=["-finished_at"])
    memory = Memory(site, ended.started_at if ended and ended.finished_at else None)
    memory.products = list(_products(store, site, now))
    doubted = {product.url for product in memory.products if product.doubted}
    for stored in store.scan(KnownUrl, here):
        known = Known.of(stored, now)
        memory.known[stored.url] = (
            known._replace(condition=None) if stored.url in doubted else known
        )
        if stored.tiles:
            memory.lists[stored.url] = stored.tiles
    return memory


def _products(store: Store, site: str, now: datetime) -> Iterator[KnownProduct]:
    recent = store.scan(Change, [Is("site", site), Between("time", now - LATELY)])
    changed = {change.product for change in recent if change.change != "appeared"}
    for listed in store.scan(ListedProduct, [Is("site", site)]):
        key = tile_key(listed.url if listed.has_page else None, listed.name)
        others = (site_of_key(key) + place for place in listed.addresses if listed.has_page)
        yield KnownProduct(
            url=listed.url,
            keys=tuple(dict.fromkeys((key, *others))),
            name=" ".join(filter(None, (listed.brand, listed.name))),
            codes=tuple(filter(None, (listed.gtin, listed.mpn, listed.sku))),
            last_seen=listed.last_seen,
            has_page=listed.has_page,
            gone=listed.gone,
            doubted=listed.doubt is not None,
            changed_lately=listed.id in changed,
        )
