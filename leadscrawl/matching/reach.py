"""How much of the catalogue a shop has, and how much of the rest was really looked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from leadscrawl import clock
from leadscrawl.matching.catalogue import SoughtProduct
from leadscrawl.records.addresses import CatalogueSearch
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Run
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Is, Not
from leadscrawl.urls import site_of

SEARCH_LIFE = timedelta(days=7)  # after which a product that was not there is searched for again
_BELIEVED_FOR = 2 * SEARCH_LIFE


@dataclass(slots=True)
class Reach:
    """The catalogue's products at one shop."""

    found: list[SoughtProduct] = field(default_factory=list)
    absent: list[SoughtProduct] = field(default_factory=list)  # searched for, or all was read
    unreached: list[SoughtProduct] = field(default_factory=list)


def catalogue_reach(store: Store, site: str, products: Sequence[SoughtProduct]) -> Reach:
    """Sort the catalogue's products by what the site's crawls of the last two weeks have shown."""
    since, searched, reach = clock.now() - _BELIEVED_FOR, search_times(store, site), Reach()
    whole = [Is("outcome", "finished"), Is("source", "crawl"), Not(Is("goal", "pages"))]
    was_read = store.first(Run, [Is("site", site), Between("started_at", since), *whole])
    for product in products:
        if site in map(site_of, product.urls):
            reach.found.append(product)
        elif was_read or searched.get(search_key(product), since) > since:
            reach.absent.append(product)
        else:
            reach.unreached.append(product)
    return reach


def search_key(product: SoughtProduct) -> str:
    """It changes with what the product is searched by."""
    return record_id(product.brand, product.name, product.codes)


def search_times(store: Store, site: str) -> dict[str, datetime]:
    """When the site was last searched for each product, by `search_key`."""
    return {
        search.sought: search.time for search in store.scan(CatalogueSearch, [Is("site", site)])
    }


def note_searches(store: Store, site: str, products: Iterable[SoughtProduct]) -> None:
    """Record that the site's search has now been asked for these in every way."""
    keys, now = map(search_key, products), clock.now()
    store.put(CatalogueSearch(id=record_id(site, k), site=site, sought=k, time=now) for k in keys)
