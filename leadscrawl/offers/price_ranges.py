"""Each run's prices in sum, so that reports need not read its offers."""

from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import PriceRange
from leadscrawl.records.readings import Offer
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Group, Is, Metric, Period

PRICE_FIGURES = {
    "lowest": Metric("min", "price"),
    "highest": Metric("max", "price"),
    "total": Metric("sum", "price"),
    "offers": Metric("count"),
}


def price_ranges(store: Store, run: Run) -> list[PriceRange]:
    """Empty while it may still gain offers."""
    by: list[Group] = ["country", "language", "currency", Period("fetched_at", "hour")]
    priced = [Is("run", run.id), Between("price")]
    ranges = []
    for row in store.aggregate(Offer, priced, by, PRICE_FIGURES) if run.finished_at else ():
        time = row.pop("period")
        id = record_id(run.id, time, row["country"], row["language"], row["currency"])
        ranges.append(PriceRange(id=id, run=run.id, site=run.site, time=time, **row))
    return ranges
