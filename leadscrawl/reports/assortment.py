"""How many products each shop lists over time (D5.4 section 4.1.2).

Counted from when products came and went, and not from a day's offers: a crawl that was blocked
or cut short says nothing about the products that it missed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.reports.listing import listing
from leadscrawl.reports.options import Options, paged, period_start
from leadscrawl.reports.result import Columns, Result
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import (
    COUNT,
    Between,
    Condition,
    Group,
    In,
    Is,
    Metric,
    Period,
    Row,
    Unit,
)

Shop = tuple[str, str | None]  # a site, and the country of a section of it
Flows = dict[datetime, Counter[str]]  # by period, how many were "added" and "removed"

_SEEN = {"first_seen": Metric("min", "first_seen"), "last_seen": Metric("max", "last_seen")}
_FIGURES: tuple[str, ...] = ("products", "added", "removed")


def assortment(scope: Scope, options: Options) -> Result:
    """`products` is the number listed at the period's end.

    In a country, one that several shops list counts once, and `listings` counts it for each.
    """
    if options.by == "product":
        names = "site country name first_seen last_seen gone price currency price_seen_at stale"
        names += " doubt variants sellers url product"
        return listing(scope, options, ListedProduct, names, ["site", "name"])
    unit = "month" if options.period in (None, "all") else options.period
    places = ["country", "site"] if options.by == "site" else ["country"]
    key = ["keyword", *places, *options.period_column()]
    groups: dict[tuple[object, ...], dict[Shop, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for keyword, part in scope.each_keyword():
        for row in _shop_rows(part, unit, together=options.by == "country"):
            row["keyword"] = keyword
            groups[tuple(row[name] for name in key)][row["site"], row["country"]].append(row)
    rows = [_summed(list(shops.values())) for shops in groups.values()]
    figures = _FIGURES
    if options.by == "country":
        figures = ("products", "listings", "added", "removed")
        repeats = {keyword: _repeats(part, unit) for keyword, part in scope.each_keyword()}
        for row in rows:
            steps = repeats[row["keyword"]][row["country"]].items()
            so_far = (n for period, n in steps if "period" not in key or period <= row["period"])
            row["listings"], row["products"] = row["products"], row["products"] - sum(so_far)
    columns: Columns = {
        **dict.fromkeys(["keyword", *places], "keyword"),
        **options.period_column(),
        **dict.fromkeys(figures, "integer"),
        **dict.fromkeys(_SEEN, "time"),
    }
    return paged(columns, rows, options, *key)


def _summed(shops: list[list[Row]]) -> Row:
    rows = [row for periods in shops for row in periods]
    return rows[0] | {
        "products": sum(periods[-1]["products"] for periods in shops),
        "added": sum(row["added"] for row in rows),
        "removed": sum(row["removed"] for row in rows),
        "first_seen": min(row["first_seen"] for row in rows),
        "last_seen": max(row["last_seen"] for row in rows),
    }


def _shop_rows(scope: Scope, unit: Unit, *, together: bool) -> Iterator[Row]:
    """With `together`, all shops get the same periods, so that they can be added up."""
    since, until = scope.filters.since, scope.filters.until
    # What is listed in a period depends on all that came before it.
    where = scope.changed(since=None).where(ListedProduct)
    by: list[Group] = ["site", "country", Period("first_seen", unit)]
    arrivals = list(scope.store.aggregate(ListedProduct, where, by, COUNT | _SEEN))
    seen = [_span(list(rows)) for _, rows in groupby(arrivals, itemgetter("site", "country"))]
    seen = [_as_it_was(scope, shop) for shop in seen]
    flows = _flows(scope, where, arrivals, unit)
    crawled: dict[str, set[datetime]] = defaultdict(set)
    runs = [In("site", {shop["site"] for shop in seen}), Between("started_at", None, until)]
    for run in scope.store.aggregate(Run, runs, ["site", Period("started_at", unit)], COUNT):
        crawled[run["site"]].add(run["period"])
    shared = set().union(*crawled.values(), *flows.values()) if together else set()
    for shop in seen:
        flow, listed = flows[shop["site"], shop["country"]], 0
        started = min(flow)
        for period in sorted({*flow, *crawled[shop["site"]], *shared}):
            added, removed = flow[period]["added"], flow[period]["removed"]
            listed += added - removed
            if period >= started and (not since or period >= period_start(since, unit)):
                figures = dict(zip(_FIGURES, (listed, added, removed), strict=True))
                yield shop | figures | {"period": period}


def _span(rows: list[Row]) -> Row:
    """Of one shop's periods, the earliest first."""
    first = {name: rows[0][name] for name in ("site", "country", "first_seen")}
    return first | {"last_seen": max(row["last_seen"] for row in rows)}


def _as_it_was(scope: Scope, shop: Row) -> Row:
    """With no sighting later than the scope's end."""
    if not scope.filters.until or shop["last_seen"] < scope.filters.until:
        return shop
    where = [*scope.changed(since=None).where(Offer), Is("site", shop["site"])]
    last = scope.store.first(Offer, where, order=["-fetched_at"])
    return shop | {"last_seen": last.fetched_at if last else shop["first_seen"]}


def _comings_and_goings(scope: Scope, unit: Unit) -> list[Row]:
    """Of whole products: a size or a seller that goes leaves its product listed."""
    moved = [
        In("change", ["disappeared", "reappeared"]),
        Is("key", None),
        Between("time", None, scope.filters.until),
    ]
    return list(
        scope.store.aggregate(Change, moved, ["product", "change", Period("time", unit)], COUNT)
    )


def _repeats(scope: Scope, unit: Unit) -> dict[str | None, Counter[datetime]]:
    """By country and period, the change in the number of listings beyond each product's first."""
    where = [*scope.changed(since=None).where(ListedProduct), Between("match")]
    by: list[Group] = ["country", "match", "id", Period("first_seen", unit)]
    events: dict[str, list[tuple[datetime, int]]] = defaultdict(list)
    for event in _comings_and_goings(scope, unit):
        way = -1 if event["change"] == "disappeared" else 1
        events[event["product"]].append((event["period"], way * event["count"]))
    repeats: dict[str | None, Counter[datetime]] = defaultdict(Counter)
    listings = scope.store.aggregate(ListedProduct, where, by, COUNT)
    for (country, _), same in groupby(listings, itemgetter("country", "match")):
        steps = [step for one in same for step in [(one["period"], 1), *events.get(one["id"], ())]]
        listed = 0
        for period, step in sorted(steps):
            repeats[country][period] += max(listed + step, 1) - max(listed, 1)
            listed += step
    return repeats


def _flows(
    scope: Scope, where: list[Condition], arrivals: list[Row], unit: Unit
) -> dict[Shop, Flows]:
    store = scope.store
    flows: dict[Shop, Flows] = defaultdict(lambda: defaultdict(Counter))
    for row in arrivals:
        flows[row["site"], row["country"]][row["period"]]["added"] += row["count"]
    events = _comings_and_goings(scope, unit)
    affected = [In("id", {event["product"] for event in events}), *where]
    shops = {
        row["id"]: (row["site"], row["country"])
        for row in store.aggregate(ListedProduct, affected, ["id", "site", "country"], COUNT)
    }
    for event in events:
        if shop := shops.get(event["product"]):
            way = "removed" if event["change"] == "disappeared" else "added"
            flows[shop][event["period"]][way] += event["count"]
    return flows
