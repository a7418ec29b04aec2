"""The lowest and highest price over time (D5.4 section 4.1.1)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta

from leadscrawl.batches import batched
from leadscrawl.clock import now
from leadscrawl.records.answers import Listed
from leadscrawl.records.readings import Offer
from leadscrawl.reports.options import Options, paged, period_start, sorted_rows
from leadscrawl.reports.result import BATCH, COUNT, Columns, Result, Streamed, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import Between, In, Metric, Not, Row

SHORT_PERIOD = timedelta(days=2)  # whose offers are found faster by their time than by their run

_PRICED = Between("price")
_RANGE = {"lowest": Metric("min", "price"), "highest": Metric("max", "price")}
_RANGE_COLUMNS: Columns = {"lowest": "money", "highest": "money", "currency": "keyword"}
_PLACE = ("site", "country", "currency")
_FIGURES = _RANGE | {"total": Metric("sum", "price"), "offers": Metric("count")}
_SPAN = {"first": Metric("min", "fetched_at"), "last": Metric("max", "fetched_at")}
_SORTABLE = ("site", "name", "price", "currency", "first_seen", "last_seen")


def prices(scope: Scope, options: Options) -> Result:
    """The lowest and highest price in each period."""
    return _of_products(scope, options) if options.by == "product" else _of_groups(scope, options)


def _of_products(scope: Scope, options: Options) -> Result:
    """Paged by product, so that a page holds whole histories."""
    store, where = scope.store, scope.where(Listed)
    order = options.order(_SORTABLE, "site", "name")
    columns = {
        **columns_of(Listed, "site name"),
        **options.period_column(),
        **_RANGE_COLUMNS,
        **columns_of(Offer, "url product"),
    }

    def rows() -> Iterator[Row]:
        listed = store.scan(Listed, where, order=order, limit=options.limit, offset=options.offset)
        for batch in batched(listed, BATCH):
            known_prices = histories(scope, options, [product.id for product in batch])
            for product in batch:
                known = dict.fromkeys(columns) | picked(product, ("site", "name", "url", "product"))
                # A product that never showed a price still has its row.
                yield from (known | point for point in known_prices[product.id] or [{}])

    total = store.count(Listed, where)
    return Result(columns, Streamed(rows), total, "products", sortable=_SORTABLE)


def histories(scope: Scope, options: Options, products: list[str]) -> dict[str, list[Row]]:
    """Each product's lowest and highest price in each period and currency, oldest first."""
    where = [In("product", products), _PRICED, *scope.during("fetched_at")]
    by = ["product", *options.periods("fetched_at"), "currency"]
    found = defaultdict(list)
    for point in scope.store.aggregate(Offer, where, by, _RANGE):
        found[point["product"]].append(point)
    return found


def _of_groups(scope: Scope, options: Options) -> Result:
    places = [] if options.by == "keyword" else [str(options.by)]
    key = [*places, *options.period_column(), "currency"]
    rows = []
    for keyword, part in scope.each_keyword():
        groups = defaultdict(list)
        for share in _shares(part, options):
            groups[tuple(share[name] for name in key)].append(share)
        rows += sorted_rows([_joined(same) | {"keyword": keyword} for same in groups.values()], key)
    columns: Columns = {
        **dict.fromkeys(["keyword", *places], "keyword"),
        **options.period_column(),
        **_RANGE_COLUMNS,
        "mean": "money",
        "offers": "integer",
    }
    return paged(columns, rows, options)


def _shares(scope: Scope, options: Options) -> Iterable[Row]:
    """Figures for sets of offers that each lie in one site, country, period and currency.

    They are asked for in the way that an index alone can answer.
    """
    filters = scope.filters
    if filters.keywords or filters.products or filters.tags:
        return _shares_of_products(scope, options)
    is_short = filters.since and (filters.until or now()) - filters.since <= SHORT_PERIOD
    if is_short or options.period == "hour":
        by = [*_PLACE, *options.periods("fetched_at")]
        return scope.store.aggregate(Offer, [*scope.where(Offer), _PRICED], by, _FIGURES)
    return _shares_of_runs(scope, options)


def _shares_of_products(scope: Scope, options: Options) -> Iterator[Row]:
    shops = defaultdict(list)
    for row in scope.store.aggregate(Listed, scope.where(Listed), ["site", "country", "id"], COUNT):
        shops[row["site"], row["country"]].append(row["id"])
    by = [*options.periods("fetched_at"), "currency"]
    for (site, country), products in shops.items():
        where = [In("product", products), _PRICED, *scope.during("fetched_at")]
        for share in scope.store.aggregate(Offer, where, by, _FIGURES):
            yield share | {"site": site, "country": country}


def _shares_of_runs(scope: Scope, options: Options) -> Iterator[Row]:
    """Grouping by run sorts nothing. A run that crosses into another period is grouped again."""
    # Given both ends of a period, SQLite would prefer its index of times, which has no prices.
    store, until = scope.store, scope.filters.until
    where = [*scope.changed(until=None).where(Offer), _PRICED]
    where += [Not(Between("fetched_at", until))] if until else []
    crossing = set()
    shares = list(store.aggregate(Offer, where, ["run", *_PLACE], _FIGURES | _SPAN))
    if options.period and options.period != "all":
        for share in shares:
            share["period"] = period_start(share["first"], options.period)
            if share["period"] != period_start(share["last"], options.period):
                crossing.add(share["run"])
    yield from (share for share in shares if share["run"] not in crossing)
    if crossing:
        by = [*_PLACE, *options.periods("fetched_at")]
        yield from store.aggregate(Offer, [*where, In("run", crossing)], by, _FIGURES)


def _joined(shares: list[Row]) -> Row:
    offers = sum(share["offers"] for share in shares)
    return shares[0] | {
        "lowest": min(share["lowest"] for share in shares),
        "highest": max(share["highest"] for share in shares),
        "mean": round(sum(share["total"] for share in shares) / offers, 2),
        "offers": offers,
    }
