"""A watched brand's range at a shop, by which a product is new without a crawl of it all."""

from collections.abc import Collection
from datetime import datetime

from leadscrawl.records.addresses import BrandRange
from leadscrawl.records.facts import Run
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Is
from leadscrawl.urls import site_of_key


def keep_range(store: Store, run: Run, sought: str, products: list[str]) -> None:
    """Record the `url_key`s that the run found on lists that it read to their ends."""
    kept = BrandRange(id=run.id, site=run.site, sought=sought, time=run.started_at)
    kept.products = products
    store.put([kept])


def range_before(store: Store, site: str, sought: str, time: datetime) -> list[str]:
    """That of the last run before this time that sought the same brands, and found any."""
    earlier = [Is("site", site), Is("sought", sought), Between("time", end=time)]
    last = store.first(BrandRange, earlier, order=["-time"])
    return last.products if last else []


def newly_listed(store: Store, run: Run, gone: Collection[str]) -> set[str]:
    """The addresses, without their host, by which the range has grown since the run before.

    None if as many others have left it without being `gone`: a list that shows only its best
    hundred changes so every day.
    """
    now = store.get(BrandRange, run.id)
    before = _addresses(range_before(store, run.site, now.sought, now.time)) if now else set()
    if not (now and before):
        return set()
    listed = _addresses(now.products)
    return listed - before if len(listed) > len(before.difference(gone)) else set()


def _addresses(keys: list[str]) -> set[str]:
    return {key.removeprefix(site_of_key(key)) for key in keys}
