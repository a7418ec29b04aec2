"""A run's figures, counted from its records."""

from collections import Counter
from dataclasses import replace
from typing import Any

from leadscrawl.offers.identity import product_id
from leadscrawl.records.facts import Run
from leadscrawl.records.readings import Alias, Observation, Visit
from leadscrawl.records.state import Site
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import COUNT, In, Is, Metric, Not, Row, Where

FILLED_FIELDS = ("name", "price", "currency", "availability", "sku", "gtin", "brand")


def summarise(store: Store, run: Run) -> Run:
    """The run with its counts and fill rates. Products count by address until it is digested."""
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
    offers = _main_offers(store, [*here, Is("source", "page")])
    listed = _main_offers(store, [*here, Not(Is("source", "page"))])
    filled = offers if offers["count"] else listed
    rates: dict[str, Any] = {
        f"{name}_rate": _share(filled[name], filled["count"]) for name in FILLED_FIELDS
    }
    (read_by,) = store.aggregate(Visit, here, (), {"model": Metric("max", "model")})
    site = store.get(Site, run.site)
    return replace(
        run,
        country=site.country if site else None,
        model=read_by["model"],
        pages=tally["pages"],
        products=max(offers["urls"], listed["urls"]),
        articles=tally["article"],
        blocked=tally["blocked"],
        gone=tally["gone"],
        errors=tally["errors"],
        fit=_share(tally["fitted"], tally["templated"]),
        recognised=_share(tally["product"], tally["product"] + _unrecognised(store, run)),
        **rates,
    )


def _main_offers(store: Store, where: Where) -> Row:
    metrics = {name: Metric("count", name) for name in FILLED_FIELDS}
    metrics |= COUNT | {"urls": Metric("distinct", "url")}
    (row,) = store.aggregate(Observation, [*where, Is("main", True)], (), metrics)
    return row


def _unrecognised(store: Store, run: Run) -> int:
    """How many addresses of known products gave a page that was not read as a product."""
    other = [Is("run", run.id), In("kind", ["category", "listing", "other"])]
    ids = (
        product_id(run.site, row["url"]) for row in store.aggregate(Visit, other, ["url"], COUNT)
    )
    return sum(1 for _ in scan_among(store, Alias, "id", ids))


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
