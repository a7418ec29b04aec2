"""A run's figures, counted from its records."""

from collections import Counter
from dataclasses import replace
from typing import Any

from leadscrawl.records.facts import Run
from leadscrawl.records.readings import Offer, Visit
from leadscrawl.records.state import Site
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is, Metric

FILLED_FIELDS = ("name", "price", "currency", "availability", "sku", "gtin", "brand")


def summarise(store: Store, run: Run) -> Run:
    here = [Is("run", run.id)]
    counts = {
        "visits": Metric("count"),
        "urls": Metric("distinct", "url"),
        "fitted": Metric("count", "template"),
    }
    tally: Counter[str] = Counter()
    for row in store.aggregate(Visit, here, ["kind", "status"], counts):
        kind, status = row["kind"], row["status"]
        if kind in ("blocked", "gone"):
            tally[kind] += row["urls"]
        elif kind:
            tally["pages"] += row["urls"]
            tally[kind] += row["urls"]
        elif status not in (301, 302, 303, 307, 308):
            tally["errors"] += row["urls"]
        if kind in ("product", "article"):
            tally.update(templated=row["visits"], fitted=row["fitted"])
    filled = {name: Metric("count", name) for name in FILLED_FIELDS}
    (offers,) = store.aggregate(Offer, here, (), filled | {"products": Metric("count")})
    rates: dict[str, Any] = {
        f"{name}_rate": _share(offers[name], offers["products"]) for name in FILLED_FIELDS
    }
    site = store.get(Site, run.site)
    return replace(
        run,
        country=site.country if site else None,
        model=site.model if site else None,
        pages=tally["pages"],
        products=offers["products"],
        articles=tally["article"],
        blocked=tally["blocked"],
        gone=tally["gone"],
        errors=tally["errors"],
        fit=_share(tally["fitted"], tally["templated"]),
        **rates,
    )


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
